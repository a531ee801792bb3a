import { createHash } from "node:crypto";
import { beforeAll, expect, test } from "vitest";
import { db } from "@/db/client";
import { addCorpus } from "@/e2e/support/corpus";
import { apiAs, attend, operator } from "@/e2e/support/evaluating";
import { importFiles, newName } from "@/e2e/support/importing";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { chatRow } from "@/e2e/support/short-exam";
import { buildSet, setOfRows } from "@/e2e/support/training-data";
import { trainingRecipe } from "@/lib/core/recipes/recipe";
import { storeVersion } from "@/lib/features/datasets";
import { PREFERENCES_ORIGIN } from "@/lib/features/votes/schemas";
import { acceptRecipe, gateState, openStageData, passGate } from "./index";

withInstallation();

let actor;
let trainer;
let evaluator;
beforeAll(async () => {
  actor = await addUser("trainer");
  trainer = apiAs(actor);
  evaluator = apiAs(await addUser("evaluator"));
});

const working = { signal: new AbortController().signal, report() {} };
const recipeOf = (...stages) => trainingRecipe.parse({ base: { type: "path", path: "/base" }, stages });
const ordinary = (count) => Array.from({ length: count }, (_, n) => chatRow(`Describe item ${n}.`));
const addBank = (question) =>
  importFiles(evaluator, { "exam.csv": `Question,A,B,Answer\n${question},Oak,Elm,A\n` });

async function checked(data) {
  const first = await trainer.recipes.checkData({ data });
  if (first.state !== "checking") return first;
  await attend(first.jobId);
  return trainer.recipes.checkData({ data });
}

async function textOf(file) {
  let text = "";
  for await (const lines of file.lines()) text += lines;
  return text;
}
const rowsOf = async (file) =>
  (await textOf(file))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

async function cleaned(data) {
  const { id } = await trainer.trainingSets.clean({ data });
  await attend(id);
  return { ...(await trainer.trainingSets.get({ id })), data: { type: "set", id } };
}

test("a task added after a set passed stops it, without its text, and the cleaned set keeps the other rows", async () => {
  const secret = "Which tree hides the northern fuel cache?";
  const set = await setOfRows(trainer, [...ordinary(19), chatRow(secret)], { validationPercent: 20 });
  const recipe = recipeOf({ kind: "chat", data: set.data });
  expect(await gateState(recipe)).toBe("unchecked");
  expect(await checked(set.data)).toMatchObject({ state: "passed", longestTokens: 13 });
  expect(await gateState(recipe)).toBe("passed");

  await addBank(secret);
  expect(await gateState(recipe)).toBe("unchecked");
  const message = `The contamination gate stops 1 row of "${set.name}" for quoting questions of close-hold data. Train on a cleaned set.`;
  await expect(passGate(recipe, working)).rejects.toMatchObject({
    message,
    details: { field: "recipe.stages.0.data" },
  });
  await expect(gateState(recipe)).rejects.toMatchObject({ message });
  expect(await checked(set.data)).toEqual({ state: "stopped", message });

  const clean = await cleaned(set.data);
  expect(clean).toMatchObject({
    name: `${set.name} (cleaned)`,
    report: { sources: [{ read: 20, taken: 19 }], removed: { contaminated: 1 } },
  });
  expect((await cleaned(set.data)).name).toBe(`${set.name} (cleaned 2)`);
  const [before, after] = await Promise.all(
    [set, clean].map(({ data }) => openStageData({ ...recipe.stages[0], data })),
  );
  for (const split of ["train", "validation"]) {
    const kept = (await rowsOf(before[split])).filter(({ messages }) => messages[1].content !== secret);
    expect(await rowsOf(after[split])).toEqual(kept);
    expect(after[split].fileName).not.toBe(before[split].fileName);
  }
  expect((await checked(clean.data)).state).toBe("passed");
});

test("preferences from chat votes become DPO rows, and pass through the gate too", async () => {
  const secret = "Which tree marks the southern crossing point?";
  const pairs = ["Say hello.", secret].map((content) => ({
    prompt: [{ role: "user", content }],
    chosen: "Oak",
    rejected: "No",
  }));
  const { dataset } = await db().transaction((tx) =>
    storeVersion(tx, {
      dataset: { name: newName(), closeHold: false, ownerId: actor.id },
      origin: PREFERENCES_ORIGIN,
      splits: [
        {
          name: "train",
          rows: async function* () {
            yield pairs.map((pair) => JSON.stringify(pair));
          },
        },
      ],
    }),
  );
  const data = { type: "preferences", id: dataset.id, version: 1 };
  const name = `${dataset.name}, version 1`;
  expect(await trainer.recipes.data()).toContainEqual({
    data,
    name,
    kind: "preference",
    rows: 2,
    validates: false,
  });
  await addBank(secret);
  expect((await checked(data)).state).toBe("stopped");

  const { stages } = recipeOf({ kind: "dpo", data }, { kind: "dpo", data: (await cleaned(data)).data });
  const [all, clean] = await Promise.all(
    stages.map(async (stage) => rowsOf((await openStageData(stage)).train)),
  );
  const reply = (content) => ({ role: "assistant", content });
  expect(clean).toEqual([{ messages: pairs[0].prompt, chosen: reply("Oak"), rejected: reply("No") }]);
  expect(all).toEqual([clean[0], expect.anything()]);
});

test("a long text is split to what Axolotl keeps, and loses no word", async () => {
  const text = Array.from({ length: 3000 }, (_, n) => `规则${n}.`).join(" ");
  const { data } = await setOfRows(trainer, [{ text }]);
  const { stages } = recipeOf(
    ...[64, 2048].map((sequenceLength) => ({ kind: "pretraining", data, sequenceLength })),
  );
  const [short, long] = await Promise.all(stages.map(async (stage) => (await openStageData(stage)).train));
  const parts = (await rowsOf(short)).map((row) => row.text);
  expect(parts.join(" ")).toBe(text);
  expect(Math.max(...parts.map((part) => Buffer.byteLength(part)))).toBeLessThan(64 * 64);
  expect(short.fileName).not.toBe(long.fileName);
  const bytes = Buffer.from(await textOf(short));
  expect(await short.measure()).toEqual({
    bytes: bytes.length,
    sha256: createHash("sha256").update(bytes).digest("hex"),
  });
});

test("data that is missing, of the wrong kind or without a validation split is refused beside its field", async () => {
  const set = await setOfRows(trainer, ordinary(3));
  const data = { type: "set", id: set.name };
  const bad = recipeOf(
    { kind: "dpo", data },
    { kind: "chat", data, extra: "eval_steps: 5" },
    { kind: "dpo", data: { type: "preferences", id: crypto.randomUUID(), version: 1 } },
  );
  expect((await acceptRecipe(bad).catch((error) => error)).details.fields).toEqual({
    "recipe.stages.0.data": `DPO trains on preferences, and "${set.name}" holds conversations.`,
    "recipe.stages.1.extra": "eval_steps needs data with a validation split.",
    "recipe.stages.2.data": "There is no such preference dataset.",
  });
  expect((await acceptRecipe(recipeOf({ kind: "chat", data }))).stages[0].data).toEqual(set.data);
});

test("a document that was reserved after the set was built gets a warning", async () => {
  const corpus = await addCorpus(["Bridges are inspected weekly.", "Tents face east."]);
  const { data } = await buildSet(trainer, [{ type: "corpus", name: corpus.name }]);
  const warnings = async () =>
    (await checked(data)).warnings.filter((warning) => warning.includes("reserved"));
  expect(await warnings()).toEqual([]);
  await operator.corpora.reserve({ id: corpus.id, documents: corpus.documentIds.slice(0, 1) });
  expect(await warnings()).toEqual([expect.stringContaining("1 document reserved for evaluation")]);
});
