import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { datasetVersions } from "@/db/schema/datasets";
import { taskVersions } from "@/db/schema/tasks";
import { Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import { readCatalogue } from "./catalogue";
import { locateData } from "./data-location";
import { expandEntry } from "./groups";
import { loadData } from "./load-data";

export interface TaskData {
  /** Each task, as it is and as it ever ran, with the dataset that it reads. */
  readers: { definition: TaskDefinition; datasetId: string }[];
  /** The tasks whose data is not here, or whose file does not load. */
  lacking: string[];
  /** The dataset names under which tasks look for data that is not here. */
  wanted: string[];
}

/** All the evaluation data that is stored or shipped. It checks no rights, and downloads nothing. */
export async function readTaskData(): Promise<TaskData> {
  const readers = await db()
    .select({ definition: taskVersions.definition, datasetId: datasetVersions.datasetId })
    .from(taskVersions)
    .innerJoin(datasetVersions, eq(datasetVersions.id, taskVersions.datasetVersionId));
  const evaluated = new Set(readers.map(({ definition }) => definition.name));
  const catalogue = await readCatalogue();
  const lacking = new Set(catalogue.broken.map(({ row }) => row.name));
  const wanted: string[] = [];
  for (const listed of catalogue.entries) {
    try {
      for (const { entry, definition } of (await expandEntry(listed, { catalogue })).leaves) {
        const { location, stored } = await locateData(entry, definition);
        if ("storedName" in location) wanted.push(location.storedName);
        const data = location.kind === "bundled" ? await loadData(definition, location) : stored;
        if (data) readers.push({ definition, datasetId: data.dataset.id });
        else if (!evaluated.has(definition.name)) lacking.add(definition.name);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      lacking.add(listed.name);
    }
  }
  return { readers, lacking: [...lacking].sort(), wanted };
}
