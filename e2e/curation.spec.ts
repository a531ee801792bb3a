import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { startModelServer } from "./servers/model-server";
import { expectAccessible } from "./support/accessibility";
import { jsonLines } from "./support/exam";
import { expect, test, withPortal } from "./support/portal";
import { scratchFolder } from "./support/scratch";
import { solveTopical, topicalExam } from "./support/topical-exam";

let server;
const portal = withPortal();
test.afterAll(() => server?.close());

const button = (page, name) => page.getByRole("button", { name, exact: true });
const link = (page, name) => page.getByRole("link", { name, exact: true });
const cellsOf = (page, table, row) =>
  page.getByRole("table", { name: table, exact: true }).getByRole("row", { name: row }).getByRole("cell");

test.beforeAll(async () => {
  const downloads = path.join(os.tmpdir(), "milbench-test-models", "models");
  mkdirSync(downloads, { recursive: true });
  symlinkSync(downloads, path.join(portal.home, "models"));
  const rows = topicalExam(200, "<b>Quiz</b> ");
  const file = path.join(scratchFolder(), "exam.jsonl");
  writeFileSync(file, jsonLines([...rows, rows[0], { ...rows[0], question: "Fill in __________" }]));
  await portal.cli("dataset", "import", file, "--name", "exam");
});

test("an evaluator curates a bank with the built-in model, selects again, and evaluates", async ({
  page,
}) => {
  test.setTimeout(300_000);
  server = await startModelServer({ answer: solveTopical });
  const admin = await portal.restAs("admin");
  await admin.post("/models/adopt", { url: server.url, model: server.model });
  await portal.cli("server", "clear", server.url);
  await portal.signInAs(page, "evaluator");
  await link(page, "Datasets").first().click();
  await link(page, "exam").click();
  await link(page, "Curate").click();

  await expect(page.getByRole("checkbox", { name: "question" })).toBeChecked();
  await button(page, "Use the paper's eight Army topics").click();
  await expect(page.getByLabel("Seed keywords")).toHaveValue(/logistics, supply chain, BSB/);
  await page.getByLabel("Most topics").fill("4");
  await page.getByLabel("Name", { exact: true }).fill("exam-small");
  await page.getByLabel("Records", { exact: true }).fill("5000");
  await button(page, "Curate").click();
  await expect(page.getByText("fewer than the 5,000 asked for")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Records", { exact: true }).fill("30");
  await button(page, "Curate").click();

  await expect(page.getByRole("img", { name: "Map of the topics" })).toBeVisible({ timeout: 240_000 });
  await expect(cellsOf(page, "Filters", "Ten or more underscores")).toHaveText(["1"]);
  await expect(cellsOf(page, "Filters", "Left")).toHaveText(["200"]);
  await expect(cellsOf(page, "Topics", /^0_/)).toHaveText(["120", "60.0%", "18", "60.0%", ""]);
  await expect(page.getByText("<b>Quiz</b>").first()).toBeVisible();
  await page.getByLabel("Records", { exact: true }).fill("90");
  await expect(cellsOf(page, "Distance from the true mix", /^Round-robin 0/)).toHaveText(["0.211"]);

  await page.getByLabel("Name", { exact: true }).fill("exam-level");
  await page.getByLabel("Records", { exact: true }).fill("24");
  await page.getByLabel("Round-robin", { exact: true }).check();
  await page.getByLabel("Balance the labels").check();
  await button(page, "Select again").click();
  await expect(cellsOf(page, "Topics", /^0_/)).toHaveText(["120", "60.0%", "8", "33.3%", ""]);
  await expect(cellsOf(page, "Labels", /^1 /)).toHaveText(["50", "25.0%", "12", "50.0%"]);

  await link(page, "Evaluate").click();
  await button(page, "Start evaluation").click();
  await expect(page.getByText("100.0%").first()).toBeVisible();

  await link(page, "Curation").click();
  await link(page, "exam-small").click();
  await button(page, "Delete").click();
  await button(page, "Delete the curation").click();
  await expect(page.getByRole("table", { name: "Curations" }).getByRole("rowheader")).toHaveText([
    "exam-level",
  ]);
});

test("the command makes a dataset whose rows have a topic, and refuses too large a size", async () => {
  const flags = ["curate", "exam", "--text", "question", "--name", "by-command", "--size"];
  const refused = await portal.run([...flags, "201"]);
  expect([refused.code, refused.stderr]).toEqual([
    2,
    expect.stringContaining("fewer than the 201 asked for"),
  ]);
  const { report } = JSON.parse(await portal.cli(...flags, "50", "--json"));
  const rows = (await portal.cli("dataset", "export", "by-command"))
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(rows).toHaveLength(50);
  for (const { topic } of rows) expect(report.topics.map(({ name }) => name)).toContain(topic);
});
