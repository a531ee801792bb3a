import type { Dialect, Family, Target } from "./dialect";
import { llamaCppDialect } from "./llama-cpp";
import { ollamaDialect } from "./ollama";
import { openAiDialect } from "./openai";
import { sglangDialect } from "./sglang";
import { tgiDialect } from "./tgi";
import { vllmDialect } from "./vllm";

const dialects: Record<Family, (target: Target) => Dialect> = {
  vllm: vllmDialect,
  sglang: sglangDialect,
  "llama.cpp": llamaCppDialect,
  "built-in": llamaCppDialect,
  ollama: ollamaDialect,
  tgi: tgiDialect,
  openai: openAiDialect,
  azure: openAiDialect,
};

export function dialectFor(target: Target): Dialect {
  return dialects[target.family](target);
}
