import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { nameIn, parseTaskFile } from "@/lib/core/harness/task-file";
import { requireDatasetRight } from "@/lib/features/datasets";
import { type CatalogueEntry, readCatalogue, readsSameData } from "./catalogue";
import { expandEntry } from "./groups";
import { createGuard } from "./slices";
import { closeHoldIn, locateAll } from "./summarize";

/**
 * Reads YAML that a user wrote, as if they had stored it, and checks their right to its data.
 * It keeps the stored copy of host files that the task `basedOn` has, while it names the same files.
 */
export async function readDraft(actor: Actor, source: string, basedOn?: string) {
  const guard = createGuard();
  const file = guard(() => parseTaskFile(source));
  const catalogue = await readCatalogue();
  const base = catalogue.entries.find(({ name }) => name === basedOn);
  const inherits =
    base?.origin === "stored" && file.kind === "task" && readsSameData(base, file.definition.dataset);
  const datasetId = inherits ? base.row.datasetId : null;
  const row = { datasetId, authorId: userIdOf(actor), ownerId: userIdOf(actor) };
  const entry: CatalogueEntry = { name: nameIn(file), file, origin: "stored", row };
  const leaves = await locateAll((await expandEntry(entry, { catalogue, guard })).leaves);
  const written = leaves.filter(({ writers }) => writers.includes(entry));
  for (const dataset of closeHoldIn(written)) await requireDatasetRight(actor, dataset, "questions");
  return { entry, leaves, datasetId };
}
