import { z } from "zod";
import { operation } from "@/lib/platform/operation";
import { readCatalogue } from "./catalogue";
import { taskSummary } from "./schemas";
import { describeEntry, summarizeBroken } from "./summarize";

export const listTasks = operation("tasks:view")
  .route({ method: "GET", path: "/tasks", summary: "List the shipped and stored tasks" })
  .output(z.array(taskSummary))
  .handler(async ({ context: { actor } }) => {
    const catalogue = await readCatalogue();
    const described = await Promise.all(
      catalogue.entries.map((entry) => describeEntry(actor, entry, catalogue)),
    );
    const broken = catalogue.broken.map((task) => summarizeBroken(actor, task));
    return [...described.map(({ summary }) => summary), ...broken].sort((a, b) =>
      a.name.localeCompare(b.name),
    );
  });
