import fs from "node:fs";
import path from "node:path";
import { startModelServer } from "@/e2e/servers/model-server";
import { registerOverRest } from "./clusters";
import { expect } from "./portal";

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name, exact: true });

/** The badge beside a job's name. */
export const stateOf = (page) => page.locator("h1 + *");

export async function addCluster(portal, slurm, settings) {
  return registerOverRest(await portal.restAs("admin"), slurm, settings);
}

export async function addTrainingSet(portal, name, rows, validation = "0") {
  const file = path.join(portal.home, `${name}.jsonl`);
  fs.writeFileSync(file, rows);
  await portal.cli("training-set", "import", file, "--name", `${name}-rows`);
  await portal.cli(
    "training-set",
    "build",
    "--name",
    name,
    "--dataset",
    `${name}-rows`,
    "--validation",
    validation,
  );
}

/** A board needs a model with scores, so the test server opens its columns. */
export async function addBoard(portal, name, tasks, settings) {
  const server = await startModelServer({ models: ["placeholder"] });
  const model = await (await portal.restAs("admin")).post("/models/adopt", {
    url: server.url,
    model: "placeholder",
  });
  const evaluator = await portal.restAs("evaluator");
  const { id } = await evaluator.post("/evaluations", { models: [model.id], tasks, ...settings });
  await expect
    .poll(async () => (await evaluator.get(`/evaluations/${id}`)).status, { timeout: 60_000 })
    .toBe("completed");
  await server.close();
  return evaluator.post("/boards", { name, tasks, modelIds: [model.id], roles: ["trainer"] });
}

async function fill(scope, values) {
  for (const [label, value] of Object.entries(values)) {
    const field = scope.getByLabel(label, { exact: true });
    if (await field.evaluate(({ tagName }) => tagName === "SELECT")) await field.selectOption(value);
    else await field.fill(String(value));
  }
}

/** Fills in the form by its labels, submits it, and waits for the job's page. */
export async function submitJob(page, { folder, stages, ...fields }, submit = "Submit job") {
  await page.goto("/admin/training/new");
  await expect(button(page, submit)).toBeEnabled();
  await fill(page, { "Base model from": "A folder on the cluster", Folder: folder, ...fields });
  for (const [place, stage] of stages.entries()) {
    if (place > 0) await button(page, "Add a stage").click();
    await fill(page.getByRole("group", { name: `Stage ${place + 1}` }), stage);
  }
  await button(page, submit).click();
  await expect(page.getByRole("heading", { level: 1, name: fields["Model name"] })).toBeVisible({
    timeout: 60_000,
  });
}

/** From a finished job's page: serves its model, and gives the model's reply to a message. */
export async function serveAndChat(page, model, message, timeout = 60_000) {
  await button(page, "Serve it for chat").click();
  await button(page, "Serve").click();
  await page.waitForURL(/\/admin\/serving\//);
  const serving = page.url().split("/").at(-1);
  const statusOf = () =>
    page.evaluate(async (id) => (await (await fetch(`/api/v1/servings/${id}`)).json()).status, serving);
  await expect.poll(statusOf, { timeout }).toBe("ready");
  await page.goto("/chat");
  await page.getByRole("checkbox", { name: `${model} Running` }).check();
  await button(page, "Start the conversation").click();
  await page.getByLabel("Your message").fill(message);
  await page.getByLabel("Your message").press("Enter");
  const reply = page.getByRole("article", { name: model });
  await expect(reply).toContainText("to first token", { timeout });
  return { reply, serving };
}
