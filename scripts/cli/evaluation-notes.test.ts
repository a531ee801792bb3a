import { expect, test } from "vitest";
import { evaluationNotes } from "./evaluation-notes";

const runOf = (id, rest = {}) => ({
  ...{ id, model: { id: "m", name: "tiny" }, task: { name: `subject_${id}` }, method: "top5" },
  ...{ problem: null, shortened: 0, verdicts: [], summary: null, mayAudit: true, retrieval: null },
  ...rest,
});
const atBaseline = (id) => runOf(id, { verdicts: [{ kind: "baseline", message: `Only ${id}% right.` }] });
const ids = Array.from({ length: 57 }, (_, id) => id);

test("a warning on many of a model's tasks is said once, and hides no rarer one", async () => {
  const runs = ids.map((id) => (id < 50 ? atBaseline(id) : runOf(id)));
  runs[20].verdicts.push({ kind: "contaminated", message: "It was trained on this." });
  runs.push({ ...atBaseline(7), model: { id: "n", name: "large" } });
  expect(await evaluationNotes(null, { runs })).toEqual([
    "tiny on 50 of 57 tasks, such as subject_0: Only 0% right.",
    "tiny on subject_20: It was trained on this.",
    "large on subject_7: Only 7% right.",
    "The evaluation's page in the portal, like --json, has each task's own notes.",
  ]);
});

test("a few tasks each keep their own figures", async () => {
  const runs = [atBaseline(1), atBaseline(2), { ...atBaseline(1), retrieval: { corpus: "c" } }];
  expect(await evaluationNotes(null, { runs })).toEqual([
    "tiny on subject_1: Only 1% right.",
    "tiny on subject_2: Only 2% right.",
    "tiny on subject_1 with passages: Only 1% right.",
  ]);
});

test("a group's method and its first failure are said once, with the task", async () => {
  const asked = [];
  const list = async (query) => asked.push(query) && { answers: [{ index: 4, problem: "HTTP 500." }] };
  const failing = { method: "generate", methodReason: "It must write.", summary: { counts: { error: 1 } } };
  const notes = await evaluationNotes({ answers: { list } }, { runs: ids.map((id) => runOf(id, failing)) });
  expect(notes.slice(0, -1)).toEqual([
    "tiny on 57 of 57 tasks, such as subject_0: It must write.",
    "tiny on 57 of 57 tasks, such as subject_0: The first to end as error was question 5: HTTP 500.",
  ]);
  expect(asked).toEqual([{ id: 0, state: "error", limit: 1 }]);
});
