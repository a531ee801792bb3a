import { withoutAddresses } from "@/lib/core/access/server-addresses";
import { Refusal } from "@/lib/core/errors";
import { type FailureKind, ModelFailure } from "@/lib/core/inference/failure";

const TROUBLES: Record<FailureKind, string> = {
  unreachable: "cannot be reached",
  overloaded: "is overloaded",
  unauthorized: "refuses the stored key",
  rejected: "refuses the request",
  too_long: "finds the request too long",
  faulty: "sends errors or unreadable replies",
};

/** A failure's own message names the server's address, which trainers may not see. */
export function describeTrouble(model: { name: string }, { kind }: ModelFailure): string {
  return `The server of ${model.name} ${TROUBLES[kind]}. An administrator can probe the model to learn more.`;
}

/** For `catch`: throws the error again, without any server's address. */
export const hidingServers =
  (model: { name: string }) =>
  (error: unknown): never => {
    if (error instanceof ModelFailure) throw new Refusal(error.code, describeTrouble(model, error));
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, withoutAddresses(error.message));
  };
