import fs from "node:fs";
import { slurmMissing, startSlurmCluster } from "./servers/slurm-cluster";
import { expectAccessible } from "./support/accessibility";
import { expect, test, withPortal } from "./support/portal";
import { installStandIn, instructions, steeredBase } from "./support/training";
import {
  addBoard,
  addCluster,
  addTrainingSet,
  button,
  link,
  serveAndChat,
  stateOf,
  submitJob,
} from "./support/training-pages";

test.skip(Boolean(slurmMissing()), slurmMissing() ?? "");

let slurm;
const portal = withPortal();
test.afterAll(() => slurm?.stop());

const SLOW = { timeout: 60_000 };

test.beforeAll(async () => {
  slurm = await startSlurmCluster();
  installStandIn(slurm);
  await Promise.all([
    addCluster(portal, slurm, { pollSeconds: 0.5 }),
    addTrainingSet(portal, "items", instructions(60), "10"),
    addBoard(portal, "Doctrine", ["doctrine-sample"], { limit: 10 }),
  ]);
});

test("a trainer fine-tunes a model through a cancel and a failure, and gets its report and a chat", async ({
  page,
}) => {
  test.slow();
  const base = await steeredBase(slurm, "base-7b", "hold=25");
  fs.writeFileSync(`${base.path}/test-server.json`, JSON.stringify({ reply: "Kept dry." }));
  await portal.signInAs(page, "trainer");
  const stage = { Data: "items", Steps: 40, "Further Axolotl settings": "save_steps: 10" };
  await submitJob(page, {
    "Model name": "supply-7b",
    Board: "Doctrine",
    "Time limit (minutes)": 30,
    folder: base.path,
    stages: [stage],
  });
  const log = page.getByRole("region", { name: "Log" });

  await expect(page.getByText("25 of 40 steps · 15 s left")).toBeVisible(SLOW);
  await expect(page.getByText("RUNNING", { exact: true })).toBeVisible();
  await expect(log).toContainText("Saving model checkpoint to stage-1/output/checkpoint-20");
  await expect(page.getByRole("figure", { name: "Loss", exact: true })).toContainText("at step 25");
  await expect(page.getByRole("figure", { name: "Validation loss" })).toContainText("1.2 at step 20");
  await expect(page.getByRole("figure", { name: "Learning rate" })).toContainText("8.0e-5 at step 25");
  await expectAccessible(page);

  await button(page, "Cancel").click();
  await button(page, "Cancel the job").click();
  await expect(stateOf(page)).toHaveText("Cancelled");
  await expect(page.getByText("CANCELLED", { exact: true })).toBeVisible();
  base.steer("fault=oom at=32");
  await button(page, "Resume").click();
  await expect(page.getByRole("alert").filter({ hasText: "The GPU ran out of memory." })).toContainText(
    "Tried to allocate",
    SLOW,
  );

  base.steer("");
  await button(page, "Resume").click();
  await expect(stateOf(page)).toHaveText("Finished", SLOW);
  await expect(log).toContainText("starts after step 30");
  const jobPage = page.url();
  await link(page, "Open the report").click();
  await expect(page.getByRole("row", { name: /doctrine/i }).first()).toBeVisible();
  await page.goto(jobPage);
  await link(page, "Doctrine").click();
  for (const name of ["supply-7b", "base-7b"])
    await expect(page.getByRole("row", { name }).first()).toContainText("%");
  expect(await slurm.command("squeue", "-h")).toBe("");

  await page.goto("/models");
  await link(page, "supply-7b").click();
  await expect(page.getByText(/\/stage-1\/model$/).first()).toBeVisible();
  await expect(link(page, "items")).toBeVisible();

  await page.goto(jobPage);
  await expect((await serveAndChat(page, "supply-7b", "How is it stored?")).reply).toContainText("Kept dry.");
});

test("the command line starts a job, which the pages overlay on the first and delete", async ({ page }) => {
  const base = await steeredBase(slurm, "other-base", "fault=nan at=12");
  const recipe = `${portal.home}/recipe.yml`;
  const stage = "{kind: chat, data: {type: set, id: items}, maxSteps: 30}";
  fs.writeFileSync(
    recipe,
    `base: {type: path, path: ${base.path}}\nstages: [${stage}]\nresources: {minutes: 30}\n`,
  );
  const ran = await portal.run([
    "train",
    "start",
    recipe,
    "--name",
    "hasty",
    "--cluster",
    "test cluster",
    "--wait",
  ]);
  expect(ran).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/State +Failed/),
    stderr: expect.stringContaining("NaN"),
  });
  expect((await portal.run(["train", "show", "hasty", "--wait"])).stderr).toMatch(/^The loss became NaN/);

  await portal.signInAs(page, "trainer");
  await link(page, "Fine-tuning").first().click();
  for (const name of ["supply-7b", "hasty"]) await page.getByLabel(`Overlay ${name}`).check();
  await expectAccessible(page);
  await button(page, "Overlay the ticked jobs").click();
  const legend = page.getByRole("figure", { name: "Loss", exact: true }).getByRole("listitem");
  await expect(legend).toHaveText([/hasty.*at step 11/, /supply-7b.*at step 40/]);
  await expect(page.locator(".recharts-line-curve")).toHaveCount(6);

  await page.goto("/admin/training?search=HAST");
  await expect(page.getByText("1 listed", { exact: true })).toBeVisible();
  await link(page, "hasty").click();
  await button(page, "Delete").click();
  await button(page, "Delete the job").click();
  await expect(page.getByRole("rowheader")).toHaveText(["supply-7b"]);
});

test("a job that is submitted by hand offers its bundle, and refuses another file as its results", async ({
  page,
}) => {
  await portal.signInAs(page, "trainer");
  const job = {
    "Model name": "carried",
    "Time limit (minutes)": 30,
    folder: "/models/base",
    stages: [{ Data: "items" }],
  };
  const [bundle] = await Promise.all([
    page.waitForEvent("download", SLOW),
    submitJob(page, job, "Download bundle"),
  ]);
  expect(bundle.suggestedFilename()).toBe("training-carried.zip");
  await expect(link(page, "Download the bundle")).toBeVisible();
  expect(new URL(page.url()).search).toBe("");
  await page.getByLabel("Results file").setInputFiles(await bundle.path());
  await button(page, "Upload the results").click();
  await expect(page.getByLabel("Results file")).toHaveAccessibleDescription(/not a whole results.txt/);
});
