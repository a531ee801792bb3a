import { readFile } from "node:fs/promises";
import path from "node:path";
import type { z } from "zod";
import { Refusal } from "@/lib/core/errors";

/** The files that describe a model. With its weights, they are all that conversion reads. */
export const DESCRIPTION_FILES = [
  "config.json",
  "generation_config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "chat_template.jinja",
  "model.safetensors.index.json",
];

/** For a sound model that only this converter cannot handle. */
export function unsupported(reason: string): Refusal {
  const fix = "Give a GGUF file of it instead, by its path or as owner/name/file.gguf, or register a server.";
  return new Refusal("invalid", `The built-in runner cannot convert this model: ${reason}. ${fix}`);
}

export function damaged(name: string, problem: string, cause?: unknown): Refusal {
  return new Refusal("invalid", `The model's ${name} ${problem}. Copy or download it again.`, { cause });
}

export async function readOptionalText(folder: string, name: string): Promise<string | undefined> {
  try {
    return new TextDecoder().decode(await readFile(path.join(folder, name)));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw damaged(name, "cannot be read", error);
  }
}

/** A missing file is given to the schema as `undefined`, so the schema decides whether it is optional. */
export async function readJsonFile<T>(folder: string, name: string, schema: z.ZodType<T>): Promise<T> {
  return parseJson(name, await readOptionalText(folder, name), schema);
}

export function parseJson<T>(name: string, text: string | undefined, schema: z.ZodType<T>): T {
  let value: unknown;
  try {
    value = text === undefined ? undefined : JSON.parse(text);
  } catch (cause) {
    throw damaged(name, "is not valid JSON", cause);
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  if (text === undefined) throw damaged(name, "is missing");
  throw damaged(name, `has no valid ${parsed.error.issues[0]?.path.join(".") || "content"}`, parsed.error);
}
