import { db } from "@/db/client";
import type { BuiltQuestion } from "@/lib/core/harness/question-builder";
import { createShapeTally } from "@/lib/core/scoring/shape";
import { buildQuestions, type Rendering } from "./build-questions";
import { loadData } from "./load-data";
import type { FrozenTask } from "./resolve-tasks";
import { createGuard } from "./slices";

const QUESTIONS_SAMPLED = 2000;
const PATIENCE_MS = 2000;

/** A task's first questions, rendered but not stored; undefined while its data is still to be fetched. */
export async function sampleTask({ definition, location }: FrozenTask, rendering: Rendering) {
  if (location.kind === "hub" || location.kind === "missing") return undefined;
  const data = await loadData(definition, location);
  const until = performance.now() + PATIENCE_MS;
  const tally = createShapeTally();
  let questions: BuiltQuestion[] = [];
  let count = 0;
  for await (const built of buildQuestions(db(), definition, data.version, rendering, createGuard())) {
    // A row filter may leave the first slices empty.
    if (count === 0) questions = built;
    for (const { question } of built) tally.add(question);
    count += built.length;
    if (count >= QUESTIONS_SAMPLED || performance.now() > until) break;
  }
  return { ...data, questions, shape: tally.result() };
}
