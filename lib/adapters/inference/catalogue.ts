import { z } from "zod";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { Connection } from "./connection";
import type { Family } from "./dialect";
import { nullIfUnsupported } from "./reply-failure";

export interface ServedModel {
  name: string;
  /** Other names that reach the same model. */
  aliases: string[];
  /** What the list tells of the weights behind the name. */
  weights: (string | number | null | undefined)[];
  contextLength: number | null;
}

export interface Catalogue {
  family: Family;
  /** Null if the server has no list, so that any name may be right. */
  models: ServedModel[] | null;
}

const optional = <T extends z.ZodType>(shape: T) => shape.nullish().catch(null);

const modelList = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: optional(z.string()),
      aliases: optional(z.array(z.string())),
      root: optional(z.string()),
      parent: optional(z.string()),
      max_model_len: optional(z.number()),
      context_length: optional(z.number()),
      meta: optional(z.object({ n_params: optional(z.number()), size: optional(z.number()) })),
    }),
  ),
});

const ollamaTags = z.object({
  models: z.array(
    z.object({ name: z.string(), digest: z.string().min(1), remote_host: optional(z.string()) }),
  ),
});

const tgiInfo = z.object({
  model_id: z.string(),
  model_sha: optional(z.string()),
  max_total_tokens: z.number(),
});

export const llamaProps = z.object({
  total_slots: z.number(),
  model_path: optional(z.string()),
  n_ctx: optional(z.number()),
  default_generation_settings: optional(z.object({ n_ctx: optional(z.number()) })),
});

const OWNERS = new Map<unknown, Family>([
  ["vllm", "vllm"],
  ["sglang", "sglang"],
  ["llamacpp", "llama.cpp"],
  ["milbench", "built-in"],
]);

/** Finds what kind of server this is, unless that is already known, and what it serves. */
export async function readCatalogue(connection: Connection, known?: Family): Promise<Catalogue> {
  const { azure, deployment } = connection.address;
  // Azure's list names the models that could be deployed, not those that are.
  if (azure) return { family: "azure", models: deployment ? [served(deployment, [])] : null };
  if (known === "ollama") return ollamaCatalogue(connection);
  if (known === "tgi") return tgiCatalogue(connection);

  const asked = connection.get("/v1/models", modelList);
  const list = await (known && known !== "openai" ? asked : asked.catch(nullIfUnsupported));
  const family = known ?? OWNERS.get(list?.data[0]?.owned_by);
  if (family) return listedCatalogue(family, list);

  // A server with no such route may even drop the connection.
  const absent = (error: unknown) => (error instanceof ModelFailure ? null : Promise.reject(error));
  const [ollama, tgi, props] = await Promise.all([
    ollamaCatalogue(connection).catch(absent),
    tgiCatalogue(connection).catch(absent),
    connection.get("/props", llamaProps).catch(absent),
  ]);
  return ollama ?? tgi ?? listedCatalogue(props ? "llama.cpp" : "openai", list);
}

function served(name: string, weights: ServedModel["weights"], more?: Partial<ServedModel>): ServedModel {
  return { name, aliases: [], weights, contextLength: null, ...more };
}

function listedCatalogue(family: Family, list: z.infer<typeof modelList> | null): Catalogue {
  const models = list?.data.map(({ id, root, parent, meta, ...entry }) => {
    const base = parent ? list.data.find((other) => other.id === parent) : undefined;
    // Given an adapter's bare name, SGLang answers with the base model.
    const name = family === "sglang" && parent ? `${parent}:${id}` : id;
    const file = id.replace(/.*[\\/]/, "");
    return served(name, [root, base?.root, meta?.n_params, meta?.size], {
      aliases: [
        ...(entry.aliases ?? []),
        ...(family === "llama.cpp" ? [file, file.replace(/\.gguf$/i, "")] : []),
      ],
      contextLength: entry.max_model_len ?? entry.context_length ?? base?.max_model_len ?? null,
    });
  });
  return { family, models: models?.length ? models : null };
}

async function ollamaCatalogue(connection: Connection): Promise<Catalogue> {
  const { models } = await connection.get("/api/tags", ollamaTags);
  // Ollama forwards a cloud model's prompts off-site, whatever clearance the server itself has.
  const local = models.filter(({ remote_host }) => !remote_host);
  return {
    family: "ollama",
    models: local.map(({ name, digest }) =>
      served(name, [digest], { aliases: [name.replace(/:latest$/, "")] }),
    ),
  };
}

async function tgiCatalogue(connection: Connection): Promise<Catalogue> {
  const { model_id, model_sha, max_total_tokens } = await connection.get("/info", tgiInfo);
  return { family: "tgi", models: [served(model_id, [model_sha], { contextLength: max_total_tokens })] };
}
