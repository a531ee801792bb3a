import { z } from "zod";
import { ModelFailure } from "@/lib/core/inference/failure";
import { readCatalogue } from "./catalogue";
import { Connection, type Endpoint } from "./connection";
import { nullIfUnsupported, ReplyFailure } from "./reply-failure";

/** The names that a server offers. Empty for a model server that keeps no list: its user types the name. */
export async function listServerModels(endpoint: Endpoint, signal?: AbortSignal): Promise<string[]> {
  const connection = new Connection(endpoint, { sensitivity: "public", signal });
  const { family, models } = await readCatalogue(connection);
  if (!models && family === "openai") await checkForModelRoutes(connection);
  // llama.cpp lists its models for anyone, so another route must try the key.
  if (family === "llama.cpp") await connection.get("/props", z.unknown()).catch(nullIfUnsupported);
  return models?.map(({ name }) => name) ?? [];
}

/** A route that exists either answers an empty request or complains of it. */
async function checkForModelRoutes(connection: Connection): Promise<void> {
  const reply = z.object({ choices: z.array(z.unknown()) });
  const outcomes = await Promise.allSettled(
    ["/v1/completions", "/v1/chat/completions"].map((route) => connection.post(route, {}, reply)),
  );
  const complained = (error: unknown) =>
    error instanceof ReplyFailure &&
    error.status !== null &&
    !error.routeMissing &&
    error.kind !== "unauthorized";
  const failures = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason] : []));
  if (failures.length === outcomes.length && !failures.some(complained))
    throw mostTelling(connection, failures);
}

/** Of the failures of both kinds of prompt, the one that says more than "not found". */
export function mostTelling(connection: Connection, failures: unknown[]): unknown {
  const saysNothing = (error: unknown) =>
    error instanceof ReplyFailure && error.routeMissing && error.mentions.length === 0;
  return (
    failures.find((error) => !saysNothing(error)) ??
    new ModelFailure(
      "rejected",
      `${connection.address.root} answers, but not as a model server: it has neither /v1/completions nor /v1/chat/completions. Check the port and the path.`,
    )
  );
}
