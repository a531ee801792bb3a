import { db } from "@/db/client";
import { createShapeTally } from "@/lib/core/scoring/shape";
import { type BuiltQuestion, buildQuestions, type Rendering } from "./build-questions";
import { loadData } from "./load-data";
import type { FrozenTask } from "./resolve-tasks";

const PAGES_SEARCHED = 25;

/** A task's first questions, rendered but not stored; undefined while its data is still to be fetched. */
export async function sampleTask({ definition, location }: FrozenTask, rendering: Rendering) {
  if (location.kind === "hub" || location.kind === "missing") return undefined;
  const data = await loadData(definition, location);
  let questions: BuiltQuestion[] = [];
  let pages = 0;
  // A row filter may leave the first pages empty.
  for await (questions of buildQuestions(db(), definition, data.version, rendering)) {
    if (questions.length > 0 || ++pages === PAGES_SEARCHED) break;
  }
  const tally = createShapeTally();
  for (const { question } of questions) tally.add(question);
  return { ...data, questions, shape: tally.result() };
}
