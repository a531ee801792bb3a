import { readdir } from "node:fs/promises";
import { Refusal } from "@/lib/core/errors";
import { type WriteOptions, writeGguf } from "./gguf-file";
import { configMetadata, readLlamaConfig } from "./llama-config";
import { llamaTensors } from "./llama-tensors";
import { readTensorIndex, weightFiles } from "./safetensors";
import { vocabularyMetadata } from "./vocabulary";

/** Everything but the weights, so that a model can be refused before those are downloaded. */
export async function describeModel(folder: string, present: string[]) {
  if (!present.includes("model.safetensors") && !present.includes("model.safetensors.index.json")) {
    throw new Refusal("invalid", withoutWeights(present));
  }
  const config = await readLlamaConfig(folder);
  const metadata = { ...configMetadata(config), ...(await vocabularyMetadata(folder, config.vocab_size)) };
  return { config, metadata, weights: await weightFiles(folder, present) };
}

/** Writes a Llama-architecture safetensors folder as one GGUF file, a few megabytes at a time. */
export async function convertToGguf(
  folder: string,
  file: string,
  options: WriteOptions & { float32?: boolean } = {},
): Promise<void> {
  const { config, metadata, weights } = await describeModel(folder, await readdir(folder));
  const tensors = llamaTensors(config, await readTensorIndex(folder, weights), options.float32 ?? false);
  await writeGguf(file, metadata, tensors, options);
}

function withoutWeights(present: string[]): string {
  const ggufs = present.filter((name) => name.endsWith(".gguf"));
  if (ggufs.length > 0) {
    return `This model comes as GGUF. Add a slash and the name of one file: ${ggufs.slice(0, 12).join(", ")}.`;
  }
  if (present.includes("adapter_config.json")) {
    return "This is a LoRA adapter, not a whole model. Merge it into its base model, and give the merged folder.";
  }
  if (present.some((name) => /\.(bin|pth?)$/.test(name))) {
    return "This model's weights are in PyTorch's pickle format. Save them as safetensors, or give a GGUF file.";
  }
  return "There is no model.safetensors here. Give the folder that holds the weights and config.json, or a GGUF file.";
}
