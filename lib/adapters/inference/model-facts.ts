import { z } from "zod";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { type Catalogue, llamaProps, readCatalogue, type ServedModel } from "./catalogue";
import { Connection, type Endpoint } from "./connection";
import type { Family } from "./dialect";
import { nullIfRouteMissing } from "./reply-failure";

const NAMES_SHOWN = 20;
const sglangInfo = z.object({ model_path: z.string(), weight_version: z.string().nullish() });

type ModelFacts = Pick<ServerProfile, "identity" | "contextLength" | "slots">;

/** What a server says of a model without running it. */
export async function readFacts(
  connection: Connection,
  catalogue: Catalogue,
  model: string,
): Promise<ModelFacts> {
  const { family } = catalogue;
  const { name, weights, contextLength } = findModel(connection, catalogue, model);
  const identity = (...more: ServedModel["weights"]) =>
    [...new Set([name, ...more, ...weights].filter(Boolean))].join(" ");

  if (family === "llama.cpp" || family === "built-in") {
    // Only a router, which serves several models, needs the name.
    const query = (catalogue.models?.length ?? 0) > 1 ? `?${new URLSearchParams({ model })}` : "";
    const props = await connection.get(`/props${query}`, llamaProps).catch(nullIfRouteMissing);
    return {
      identity: identity(props?.model_path),
      contextLength: props?.default_generation_settings?.n_ctx || props?.n_ctx || null,
      slots: props?.total_slots || null,
    };
  }
  if (family === "sglang") {
    const info = await connection.get("/get_model_info", sglangInfo).catch(nullIfRouteMissing);
    return { identity: identity(info?.model_path, info?.weight_version), contextLength, slots: null };
  }
  // Ollama does not tell how many requests it runs at once; one is its default.
  return { identity: identity(), contextLength, slots: family === "ollama" ? 1 : null };
}

/** Several servers answer to any name, and would have one model's score stored as another's. */
function findModel(connection: Connection, { models }: Catalogue, model: string): ServedModel {
  if (!models) return { name: model, aliases: [], weights: [], contextLength: null };
  const found =
    models.find(({ name }) => name === model) ?? models.find(({ aliases }) => aliases.includes(model));
  if (found) return found;
  const names = models.slice(0, NAMES_SHOWN).map(({ name }) => name);
  const more = models.length > names.length ? ` and ${models.length - names.length} more` : "";
  const choice =
    names.length > 0 ? `It serves: ${names.join(", ")}${more}.` : "It serves none yet: add one to it first.";
  throw new ModelFailure("rejected", `${connection.address.root} has no model named "${model}". ${choice}`);
}

/** The `identity` that a probe would give now, without running the model. */
export async function readIdentity(
  endpoint: Endpoint,
  model: string,
  family: Family,
  signal?: AbortSignal,
): Promise<string> {
  const connection = new Connection(endpoint, { sensitivity: "public", signal });
  return (await readFacts(connection, await readCatalogue(connection, family), model)).identity;
}
