import type { TaskDefinition } from "@/lib/core/harness/definition";
import { allEntries } from "./catalogue";
import { storedNameOf } from "./data-location";

/** The tasks that look for their rows in the dataset of this name, whether or not it exists yet. */
export async function tasksReading(
  dataset: string,
): Promise<{ definition: TaskDefinition; shipped: boolean }[]> {
  return (await allEntries()).flatMap(({ file, origin }) =>
    file.kind === "task" && storedNameOf(file.definition.dataset) === dataset
      ? { definition: file.definition, shipped: origin === "shipped" }
      : [],
  );
}
