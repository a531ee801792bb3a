import { ModelFailure } from "./failure";

function failureOf(error: unknown): ModelFailure {
  if (error instanceof ModelFailure) return error;
  throw error;
}

export type Blamed<Reply> = { reply: Reply } | { failure: ModelFailure } | { outage: ModelFailure };

/**
 * Gives a function that makes a request and, if it fails, tells whose fault that is: an `outage` when a
 * known-good request fails too, and otherwise the request's own `failure`.
 */
export function createBlamer(askKnownGood: () => Promise<unknown>) {
  let checking: Promise<ModelFailure | undefined> | undefined;
  function checkServer() {
    checking ??= askKnownGood()
      .then(() => undefined, failureOf)
      .finally(() => {
        checking = undefined;
      });
    return checking;
  }

  return async <Reply>(request: () => Promise<Reply>): Promise<Blamed<Reply>> => {
    for (let mayBeOutage = true; ; mayBeOutage = false) {
      const reply = await request().catch(failureOf);
      if (!(reply instanceof ModelFailure)) return { reply };
      if (reply.kind === "too_long") return { failure: reply };
      const outage = await checkServer();
      if (outage) return { outage };
      // The server may have come back between the request's attempts and the check, so it gets a second round.
      if (!mayBeOutage || reply.kind === "rejected") return { failure: reply };
    }
  };
}
