import { BUILT_IN_EMBEDDER, fetchEmbeddingModel } from "@/lib/adapters/embeddings/built-in-model";
import { downloadFile, listFiles, resolveRepository } from "@/lib/adapters/hub";
import { downloadModel, isHubName } from "@/lib/adapters/runner/download-model";
import { storePath } from "@/lib/adapters/runner/model-store";
import { Refusal } from "@/lib/core/errors";

const TERMS = /^(readme|licen[sc]e|notice|use_policy)(\.(md|txt))?$/i;

/** Puts the model's card and licence files beside its weights, and gives its credit. */
async function addTerms(name: string): Promise<string> {
  const repository = await resolveRepository({ kind: "model", name });
  const terms = (await listFiles(repository)).filter((file) => TERMS.test(file.path));
  for (const file of terms) await downloadFile(repository, file, storePath("hub", name));
  const licence = repository.cardData.license ?? "as its Hugging Face page states";
  const see = terms.map((file) => ` See carried/models/hub/${name}/${file.path}.`).join("");
  return `The model ${name}@${repository.sha}. Licence: ${licence}.${see}`;
}

/** Downloads the models into `carried`, laid out as in a data folder, and gives their credits. */
export async function carryModels(
  references: string[],
  embedder: boolean,
  carried: string,
): Promise<string[]> {
  process.env.MILBENCH_HOME = carried;
  const names = new Set<string>();
  for (const reference of references) {
    if (!isHubName(reference)) {
      const fix = "Write owner/name or owner/name/file.gguf. A folder or file is simply copied across.";
      throw new Refusal("invalid", `${reference} is not a Hugging Face name. ${fix}`);
    }
    console.error(`Downloading ${reference}…`);
    await downloadModel(reference, {});
    names.add(reference.split("/", 2).join("/"));
  }
  if (embedder) {
    console.error(`Downloading ${BUILT_IN_EMBEDDER}…`);
    await fetchEmbeddingModel();
    names.add(BUILT_IN_EMBEDDER);
  }
  return Promise.all([...names].map(addTerms));
}
