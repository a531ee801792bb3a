// Real Axolotl, Slurm and llama.cpp, driven from the admin pages. docs/training.md says what it needs.
import fs from "node:fs";
import { startSlurmCluster } from "@/e2e/servers/slurm-cluster";
import { jsonLines, sums, writeExam } from "@/e2e/support/exam";
import { expect, test, withPortal } from "@/e2e/support/portal";
import { shortExam } from "@/e2e/support/short-exam";
import {
  addBoard,
  addCluster,
  addTrainingSet,
  link,
  serveAndChat,
  stateOf,
  submitJob,
} from "@/e2e/support/training-pages";
import { LLAMA_CPP_COMMAND } from "@/lib/core/slurm/serve-commands";
import { sh } from "@/lib/core/slurm/shell";

const { ACCEPTANCE_MODEL: folder, ACCEPTANCE_PATH: tools } = process.env;
if (!folder || !tools)
  throw new Error("Set ACCEPTANCE_MODEL and ACCEPTANCE_PATH, as docs/training.md describes.");

const LONG = { timeout: 20 * 60_000 };
const ON_PROCESSORS = { folder, "GPUs per node": 0, "Processors per node": 2, "Time limit (minutes)": 60 };
const exam = shortExam();

// It shows each question exactly as it was trained.
const TRAINED_TASK = String.raw`task: trained-questions
dataset_path: camp-exam
test_split: test
description: Answer with one letter.
doc_to_text: "{{question}}\nA. {{choices[0]}}\nB. {{choices[1]}}\nC. {{choices[2]}}\nD. {{choices[3]}}"
doc_to_choice: [A, B, C, D]
doc_to_target: answer
`;

let slurm;
let board;
const portal = withPortal();
test.afterAll(() => slurm?.stop());

test.beforeAll(async () => {
  slurm = await startSlurmCluster();
  const preamble = `${sh`export PATH=${tools}`}:$PATH`;
  await addCluster(portal, slurm, {
    gpusPerNode: 0,
    pollSeconds: 2,
    preamble,
    serveCommand: LLAMA_CPP_COMMAND,
  });
  const general = writeExam({
    name: "sums",
    rows: sums(12, 1),
    edit: (yaml) => `${yaml}  - area: general\n`,
  });
  await portal.cli("task", "add", general.file, "--public");
  board = await addBoard(portal, "Doctrine", ["doctrine-sample", "sums"], { limit: 12, shots: 0 });
});

/** Waits for the job's end, and gives the job with its losses. */
async function finish(page, trainer) {
  await expect(stateOf(page)).toHaveText(/Finished|Failed|Unknown/, LONG);
  const job = await trainer.get(`/training/${page.url().split("/").at(-1)}`);
  if (job.state !== "finished") console.error((await trainer.get(`/training/${job.id}/log/tail`)).join("\n"));
  expect(job, job.progress.message).toMatchObject({ state: "finished", problems: [] });
  await page.screenshot({ path: test.info().outputPath("job.png"), fullPage: true });
  const curves = await trainer.get(`/training-curves?job=${job.id}`);
  const losses = curves
    .filter(({ metric }) => metric === "loss")
    .map(({ points }) => points.map(({ value }) => value));
  for (const loss of losses)
    console.log(
      `Axolotl ${job.weights.axolotl}: ${loss.length} steps, loss from ${loss[0]} to ${loss.at(-1)}`,
    );
  expect(await slurm.command("squeue", "-h")).toBe("");
  return { ...job, losses };
}

test("LoRA learns 40 questions, and is served, evaluated, reported, chatted with and marked", async ({
  page,
}) => {
  await addTrainingSet(portal, "camp", jsonLines(exam.rows));
  const trainer = await portal.restFor((await portal.signInAs(page, "trainer")).email);
  const stage = {
    Data: "camp",
    Steps: 80,
    "Batch per GPU": 4,
    "Accumulation steps": 1,
    "Learning rate": 0.0005,
    "Warm-up steps": 5,
    "Sequence length": 64,
  };
  await submitJob(page, { "Model name": "camp-lora", Board: "Doctrine", ...ON_PROCESSORS, stages: [stage] });
  // Slurm's warning of the time limit, sent early.
  await expect(page.getByText(/^[2-7]\d of 80 steps|^Failed$/).first()).toBeVisible(LONG);
  await slurm.command("scancel", "--batch", "--signal=USR1", "--user", slurm.user);
  const { id, model, parent, losses, slurm: ending } = await finish(page, trainer);
  expect(ending).toMatchObject({ state: "COMPLETED", restarts: 1 });
  expect(losses.map(({ length }) => length)).toEqual([80]);

  await link(page, "Open the report").click();
  const report = await trainer.get(`/comparison?first=${parent.id}&second=${model.id}`);
  expect(report.results.map(({ task }) => task).sort()).toEqual(["doctrine-sample", "sums"]);
  await expect(page.getByText(report.headline)).toBeVisible();
  await page.screenshot({ path: test.info().outputPath("report.png"), fullPage: true });
  console.log(report.headline);

  await page.goto(`/admin/training/${id}`);
  const { reply, serving } = await serveAndChat(
    page,
    "camp-lora",
    exam.rows[1].messages[1].content,
    LONG.timeout,
  );
  console.log(`Chat: ${(await reply.innerText()).replaceAll("\n", " ")}`);

  fs.writeFileSync(`${portal.home}/exam.csv`, exam.csv);
  await portal.cli("dataset", "import", `${portal.home}/exam.csv`, "--name", "camp-exam", "--public");
  const evaluator = await portal.restAs("evaluator");
  await evaluator.post("/tasks", { source: TRAINED_TASK });
  const started = await evaluator.post("/evaluations", {
    models: [model.id],
    tasks: ["trained-questions"],
    chat: true,
  });
  const evaluation = () => evaluator.get(`/evaluations/${started.id}`);
  await expect.poll(async () => (await evaluation()).status, LONG).not.toMatch(/queued|running/);
  const [{ value, n }] = (await evaluation()).results;
  console.log(`It answers ${Math.round(value * n)} of its ${n} trained questions.`);
  expect(n).toBe(40);
  expect(Math.round(value * n)).toBeGreaterThanOrEqual(32);
  await trainer.post(`/servings/${serving}/stop`, {});

  const marked = {
    name: "Trained questions",
    tasks: ["trained-questions"],
    modelIds: [model.id],
    roles: ["trainer"],
  };
  const { id: markedBoard } = await evaluator.post("/boards", marked);
  await expect(async () => {
    await page.goto(`/boards/${markedBoard}`);
    await expect(page.getByRole("button", { name: "Contaminated" }).first()).toBeVisible({ timeout: 2000 });
  }).toPass({ timeout: 60_000 });
  expect(JSON.stringify(await trainer.get(`/boards/${board.id}`))).not.toContain("contaminated");
});

test("continued pretraining and DPO run as two chained stages, and the result is served", async ({
  page,
}) => {
  const goods = ["water", "fuel", "mail", "tents", "boots", "maps", "radios", "flour"];
  const texts = goods.map((good, n) => ({
    text: `Convoy ${n} carries ${good} and leaves at ${n + 4} o'clock.`,
  }));
  const pairs = goods.map((good, n) => ({
    prompt: `What does convoy ${n} carry?`,
    chosen: `It carries ${good}.`,
    rejected: "Nobody knows.",
  }));
  await addTrainingSet(portal, "convoys", jsonLines(texts));
  await addTrainingSet(portal, "replies", jsonLines(pairs));
  const trainer = await portal.restFor((await portal.signInAs(page, "trainer")).email);
  const brief = { Steps: 4, "Batch per GPU": 2, "Accumulation steps": 1, "Sequence length": 96 };
  const stages = [
    {
      Kind: "Continued pretraining",
      Data: "convoys",
      Method: "Full fine-tune",
      "Learning rate": 0.00002,
      ...brief,
    },
    { Kind: "DPO", Data: "replies", Method: "LoRA", ...brief },
  ];
  await submitJob(page, { "Model name": "convoy-dpo", ...ON_PROCESSORS, stages });
  const { model, losses } = await finish(page, trainer);
  expect(losses.map(({ length }) => length)).toEqual([4, 4]);
  expect(await trainer.get(`/models/${model.id}`)).toMatchObject({
    kind: "fine-tuned",
    profile: { chat: true },
  });
});
