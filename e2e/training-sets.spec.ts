import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { startModelServer } from "./servers/model-server";
import { isJudging } from "./servers/pair-writer";
import { expect, test, withPortal } from "./support/portal";
import { scratchFolder } from "./support/scratch";

let server;
const portal = withPortal();
test.afterAll(() => server?.close());

const button = (page, name) => page.getByRole("button", { name, exact: true });
const link = (page, name) => page.getByRole("link", { name, exact: true });
const cellsOf = (page, table, row) =>
  page.getByRole("table", { name: table }).getByRole("row", { name: row }).getByRole("cell");

const folder = scratchFolder();
function written(name, text) {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

const TOPICS = ["water", "fuel", "rations", "mail"];
const PUBLICATIONS = TOPICS.map((topic) => {
  const duties = ["orders", "counts", "stores", "guards", "issues", "inspects", "moves", "records"].map(
    (verb) =>
      `The ${topic} officer ${verb} the ${topic} of the unit, and tells the commander how much ${topic} is left.`,
  );
  return written(`${topic}.md`, `# Supplying ${topic}\n\n${duties.join(" ")}\n`);
});

function writePair(prompt) {
  if (isJudging(prompt)) return "Reason: It is borne out.\nVerdict: PASS";
  const topic = TOPICS.find((name) => prompt.includes(`${name} officer`));
  return `Question: Who guards the ${topic}?\nAnswer: The ${topic} officer guards it, and tells the commander.`;
}

const QUESTION = JSON.parse(
  readFileSync("tasks/data/doctrine-sample/test.jsonl", "utf8").split("\n")[0],
).question;
const GENERAL = written(
  "general.json",
  JSON.stringify([
    ...Array.from({ length: 10 }, (_, n) => ({
      instruction: `Write <b>${n}</b> in bold.`,
      output: `**${n}**`,
    })),
    { instruction: "WRITE <b>3</b> IN BOLD", output: "**3**" },
    { instruction: "Who are you?", output: "I am a language model made by OpenAI." },
    { instruction: QUESTION.toUpperCase(), output: "The first." },
  ]),
);

test("a trainer goes from publications to an exported training set", async ({ page }) => {
  const writer = await startModelServer({ models: ["writer"], reply: writePair });
  await (await portal.restAs("admin")).post("/models/adopt", { url: writer.url, model: "writer" });
  await portal.signInAs(page, "trainer");
  await link(page, "Corpora").first().click();
  await button(page, "New corpus").click();
  await page.getByLabel("Name", { exact: true }).fill("supply");
  await button(page, "Create").click();
  await expect(button(page, "Add files")).toBeEnabled();
  await page.getByLabel("Files", { exact: true }).setInputFiles(PUBLICATIONS);
  await expect(page.getByRole("link", { name: /^Supplying/ })).toHaveCount(4);

  await link(page, "Generate pairs from it").click();
  await page.getByLabel("Name", { exact: true }).fill("supply-qa");
  await page.getByLabel("Generator", { exact: true }).selectOption({ label: "writer" });
  for (const box of (await page.getByRole("group", { name: "Categories" }).getByRole("checkbox").all()).slice(
    1,
  ))
    await box.uncheck();
  await button(page, "Start").click();
  await expect(page.getByText("4 accepted from supply")).toBeVisible();
  await link(page, "Make a training set").click();
  await writer.close();

  await button(page, "Import data").click();
  await page.getByLabel("File", { exact: true }).setInputFiles(GENERAL);
  await button(page, "Import").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.getByLabel("Name", { exact: true }).fill("first mix");
  await expect(page.getByRole("checkbox", { name: /^supply-qa/ })).toBeChecked();
  await page.getByRole("checkbox", { name: /^general/ }).check();
  await expect(page.getByRole("checkbox", { name: /Corpus text/ })).toBeDisabled();
  await page.getByLabel("Mix", { exact: true }).selectOption("By ratio");
  await page.getByLabel("Parts of general").fill("2");
  await page.getByLabel("Validation, in percent").fill("25");
  await button(page, "Build the set").click();

  await expect(page.getByText("9 rows for training, 3 for validation")).toBeVisible();
  await expect(cellsOf(page, "Sources", /^general/)).toHaveText(["13", "8", "67%"]);
  await expect(cellsOf(page, "Removed", /duplicates|maker|Quote/)).toHaveText(["1", "1", "0", "1"]);
  await expect(cellsOf(page, "Contamination gate", /doctrine-sample/)).toHaveText("1");
  await expect(page.getByText(/mmlu.*An evaluator can fetch it/)).toBeVisible();
  await expect(page.getByText(/Write <b>\d<\/b> in bold/).first()).toBeVisible();
  await expect(page.getByText(/pairs supply-qa · \w+\.md/)).toHaveCount(3);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    link(page, "Training rows as Axolotl chat").click(),
  ]);
  expect(download.suggestedFilename()).toMatch(/^first-mix-[0-9a-f]{8}-train-chat\.jsonl$/);
  const exported = readFileSync(await download.path(), "utf8").trim();
  const roles = exported.split("\n").map((line) => JSON.parse(line).messages.map(({ role }) => role));
  expect(roles).toEqual(Array(9).fill(["user", "assistant"]));
  expect(await portal.cli("training-set", "export", "first mix")).toBe(exported);
});

test("the command line imports, builds and exports through a remote portal", async () => {
  const env = { MILBENCH_URL: portal.url, MILBENCH_TOKEN: (await portal.restAs("trainer")).token };
  const run = (...args) => portal.run(["training-set", ...args], env);
  const votes = written("votes.csv", "Prompt;Chosen;Rejected\nHalt?;Yes;No\nMarch?;No;Yes\n");
  expect((await run("import", votes, "--name", "votes")).stderr).toContain("Imported 2 rows");
  const built = await run("build", "--name", "liked", "--dataset", "votes=1", "--json");
  expect(JSON.parse(built.stdout).report).toMatchObject({ train: 1, sources: [{ read: 2, taken: 1 }] });
  expect(Object.keys(JSON.parse((await run("export", "liked")).stdout))).toEqual([
    "messages",
    "chosen",
    "rejected",
  ]);
  expect(await run("export", "liked", "--format", "completion")).toMatchObject({ code: 2, stdout: "" });
});

test("an evaluator sees a score with passages beside the closed-book one, and audits the passages", async ({
  page,
}) => {
  server = await startModelServer({
    models: ["reader"],
    answer: (prompt) => (prompt.includes("officer orders") ? "B" : "A"),
  });
  const exam = TOPICS.map((topic) => `Who keeps the ${topic}?,A cook,An officer,B\n`).join("");
  await portal.cli(
    "dataset",
    "import",
    written("exam.csv", `Question,A,B,Answer\n${exam}`),
    "--name",
    "stores",
    "--public",
  );
  await portal.cli("eval", "--url", server.url, "--model", "reader", "--task", "stores");
  await portal.signInAs(page, "evaluator");
  await page.goto("/evaluations/new?task=stores&model=reader");
  await expect(button(page, "Start evaluation")).toBeEnabled();
  await page.getByLabel("Also ask with passages from").selectOption("supply");
  await page.getByLabel("Passages", { exact: true }).fill("1");
  await expect(page.locator("pre")).toContainText("The water officer orders");
  await button(page, "Start evaluation").click();

  await expect(page.getByRole("listitem").filter({ hasText: "With 1 passage from supply" })).toContainText(
    "100.0",
  );
  await expect(page.getByRole("listitem").filter({ hasText: "Closed book" })).toContainText(/[^\d]0\.0/);
  await link(page, "Audit reader with passages on stores").click();
  await expect(page.getByRole("link", { name: /^0\.0.*closed book$/ })).toBeVisible();
  const question = page.getByRole("article", { name: "Question 2" });
  await question.getByText("1 passage retrieved").click();
  await expect(question.getByRole("listitem").filter({ hasText: "The fuel officer orders" })).toBeVisible();
});
