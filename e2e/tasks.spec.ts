import { readdirSync, readFileSync } from "node:fs";
import { startHubServer } from "./servers/hub-server";
import { startModelServer } from "./servers/model-server";
import { jsonLines, writeExam } from "./support/exam";
import { expect, test, withPortal } from "./support/portal";
import { scratchFolder } from "./support/scratch";

let hub;
const portal = withPortal(async () => {
  const rows = jsonLines([{ question: "What is 2 and 2?", answer: "#### 4" }]);
  hub = await startHubServer({ repositories: { "datasets/acme/sums": { files: { "test.jsonl": rows } } } });
  return { HF_ENDPOINT: hub.url };
});
test.afterAll(() => hub.close());

const previewOf = (page) => page.getByRole("region", { name: "Preview" });

async function replaceIn(editor, text, replacement) {
  await expect(editor).toBeEditable();
  await editor.fill((await editor.inputValue()).replace(text, replacement));
}

test("an evaluator copies a shipped task, mends a mistake, and evaluates, exports and deletes it", async ({
  page,
}) => {
  await portal.signInAs(page, "evaluator");
  await page.goto("/tasks");
  await expect(
    page.getByRole("row", { name: /catb/ }).getByRole("link", { name: "Supply the data" }),
  ).toHaveAttribute("href", "/datasets/new?name=catb&split=test");
  await expect(page.getByRole("button", { name: "Download now" }).first()).toBeEnabled();
  await page.getByLabel("Search tasks").fill("doctrine SAMPLE");
  await expect(page.getByRole("row")).toHaveCount(2);
  await page.getByRole("link", { name: "Army doctrine sample" }).click();
  await page.getByRole("link", { name: "Make a copy" }).click();

  const editor = page.getByLabel("Task file");
  await replaceIn(editor, "doctrine-sample_copy", "field drill 100%");
  await replaceIn(editor, "{{question}}", "<b>Q:</b> {{questoin}}");
  await expect(page.getByRole("alert").filter({ hasText: "questoin" })).toContainText('"question"');
  await expect(page.locator("[data-faulty]")).toContainText("doc_to_text");
  await replaceIn(editor, "questoin", "question");
  await expect(previewOf(page)).toContainText("<b>Q:</b> ");
  await expect(page.locator("[data-faulty]")).toHaveCount(0);
  await expect(previewOf(page).getByRole("listitem").filter({ hasText: "Key" })).toHaveCount(1);
  await page.getByRole("button", { name: "Next question" }).click();
  await expect(page.getByText("Question 2, from row 2")).toBeVisible();
  await page.getByLabel("As chat").check();
  await expect(previewOf(page).getByText("assistant", { exact: true })).toHaveCount(5);
  await page.getByRole("button", { name: "Save the task" }).click();
  await expect(page.getByRole("heading", { name: "field drill 100%", exact: true })).toBeVisible();

  const server = await startModelServer();
  const run = () =>
    portal.cli("eval", "--url", server.url, "--model", server.model, "--task", "field drill 100%");
  await run();
  await page.getByRole("link", { name: "Edit" }).click();
  await replaceIn(editor, "num_fewshot: 5", "num_fewshot: 2");
  await page.getByRole("button", { name: "Save the task" }).click();
  await expect(page.getByRole("link", { name: "Version 1" })).toBeVisible();
  await run().finally(server.close);
  await page.reload();
  await expect(page.getByRole("row", { name: /^Version 2/ })).toContainText("num_fewshot");
  await page.getByRole("link", { name: "Version 1" }).click();
  await expect(page.locator("#source")).toContainText("num_fewshot: 5");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Export" }).click(),
  ]);
  expect(readFileSync(await download.path()).includes("milbench_field_drill_100_.jsonl")).toBe(true);

  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Delete the task" }).click();
  await page.waitForURL("/tasks");
  await expect(page.getByText("field drill")).toHaveCount(0);
});

test("a task on Hub data is previewed once it is downloaded", async ({ page }) => {
  await portal.signInAs(page, "evaluator");
  await page.goto("/tasks/new");
  await replaceIn(
    page.getByLabel("Task file"),
    /.*/s,
    "task: sums\ndataset_path: acme/sums\ntest_split: test\noutput_type: generate_until\ndoc_to_text: question\ndoc_to_target: answer\n",
  );
  await expect(previewOf(page)).toContainText("Hugging Face Hub");
  await page.getByRole("button", { name: "Save the task" }).click();
  await page.getByRole("button", { name: "Download now" }).click();
  await expect(previewOf(page)).toContainText("What is 2 and 2?");
});

test("a task added by command is close-hold: shown on request, and never to a trainer", async ({
  page,
  newPage,
}) => {
  await portal.cli("task", "add", writeExam().file);
  expect(await portal.cli("task", "list")).toMatch(/^exam +30 +5 +ready, close-hold$/m);
  expect(await portal.cli("task", "show", "exam")).toContain("What is 0 plus 10?");
  const folder = scratchFolder();
  await portal.cli("task", "export", "exam", folder);
  expect(readdirSync(folder)).toEqual(["milbench_exam.jsonl", "milbench_exam.yaml"]);

  await portal.signInAs(page, "evaluator");
  await page.goto("/tasks/exam");
  expect(await page.content()).not.toContain("doc_to_text");
  await page.getByRole("link", { name: "Show its prompts and source" }).click();
  await expect(previewOf(page)).toContainText("What is 0 plus 10?");

  const trainer = await newPage();
  await portal.signInAs(trainer, "trainer");
  await trainer.goto("/tasks/exam?show");
  await expect(trainer.getByText("you may not see them")).toBeVisible();
  expect(await trainer.content()).not.toContain("doc_to_text");

  await portal.cli("task", "delete", "exam");
  expect((await portal.run(["task", "show", "exam"])).code).toBe(2);
});
