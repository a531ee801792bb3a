import { z } from "zod";
import { db } from "@/db/client";
import { Refusal } from "@/lib/core/errors";
import { renameTask } from "@/lib/core/harness/rename-task";
import { operation } from "@/lib/platform/operation";
import { type CatalogueEntry, findRow, readsSameData } from "./catalogue";
import { locateData } from "./data-location";
import { expandEntry } from "./groups";
import { loadHostData } from "./load-data";
import { hostEntry } from "./resolve-tasks";
import { byTaskName } from "./schemas";
import { requireFreeTaskName, storeTask } from "./store-task";
import { locateAll } from "./summarize";

async function importData(entry: CatalogueEntry, closeHold: boolean): Promise<string | null> {
  if (entry.file.kind !== "task") return null;
  const { definition } = entry.file;
  const { location } = await locateData(entry, definition);
  if (location.kind !== "host") return null;
  return (await loadHostData(definition, location.source, closeHold, {}, { ownCopy: true })).dataset.id;
}

export const addTaskFile = operation("host:operate")
  .route({
    method: "POST",
    path: "/tasks/files",
    summary: "Store a task file of the host, with its members and data",
  })
  .input(
    z.object({
      file: z.string(),
      name: byTaskName.shape.name.optional(),
      public: z.boolean().default(false),
    }),
  )
  .output(z.object({ name: z.string(), stored: z.array(z.string()) }))
  .handler(async ({ input, context: { actor } }) => {
    const root = hostEntry(actor, input.file);
    const { entries, leaves } = await expandEntry(root);
    for (const { entry, definition, location } of await locateAll(leaves)) {
      if (location.kind !== "host" || readsSameData(entry, definition.dataset)) continue;
      const problem = `The group "${entry.name}" itself names the files of "${definition.name}".`;
      throw new Refusal(
        "invalid",
        `${problem} Name them in a task file of its own, or import them as a dataset.`,
      );
    }
    const files = entries
      .filter(({ origin }) => origin === "host")
      .map((entry) => {
        const renamed = entry === root && input.name;
        const { source } = entry.file;
        return { entry, name: renamed || entry.name, source: renamed ? renameTask(source, renamed) : source };
      });
    // Adding a file again replaces the operator's own copy, but never a user's task.
    for (const { name } of files)
      if ((await findRow(name))?.ownerId !== null) await requireFreeTaskName(name);
    const datasetIds: (string | null)[] = [];
    for (const { entry } of files) datasetIds.push(await importData(entry, !input.public));
    await db().transaction(async (tx) => {
      for (const [place, { source }] of files.entries()) {
        await storeTask(tx, actor, { source, datasetId: datasetIds[place] });
      }
    });
    return { name: input.name ?? root.name, stored: files.map(({ name }) => name) };
  });
