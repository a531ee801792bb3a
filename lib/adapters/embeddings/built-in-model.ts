import { downloadFile, listFiles, resolveRepository } from "@/lib/adapters/hub";
import { holdsModel } from "@/lib/adapters/runner/held-model";
import { type PrepareOptions, storePath } from "@/lib/adapters/runner/model-store";
import { Refusal } from "@/lib/core/errors";

export const BUILT_IN_EMBEDDER = "Xenova/all-MiniLM-L6-v2";

const FILES = ["tokenizer.json", "tokenizer_config.json", "onnx/model.onnx"];

/** The built-in embedding model's folder in the model cache. The Hub is contacted only while a file is missing. */
export async function fetchEmbeddingModel({ signal, onProgress }: PrepareOptions = {}): Promise<string> {
  const folder = storePath("hub", BUILT_IN_EMBEDDER);
  if (await holdsModel(BUILT_IN_EMBEDDER, FILES, signal)) return folder;
  const repository = await resolveRepository({ kind: "model", name: BUILT_IN_EMBEDDER }, signal);
  const listed = await listFiles(repository, "", signal);
  for (const name of FILES) {
    const file = listed.find((candidate) => candidate.path === name);
    if (!file)
      throw new Refusal("unavailable", `The Hub's copy of ${BUILT_IN_EMBEDDER} has no file ${name}.`);
    const onBytes = (done: number) => onProgress?.({ stage: "download", done, total: file.size });
    await downloadFile(repository, file, folder, { signal, onBytes });
  }
  return folder;
}
