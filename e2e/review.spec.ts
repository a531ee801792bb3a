import { startModelServer } from "./servers/model-server";
import { solveSum, sums, writeExam } from "./support/exam";
import { expect, test, withPortal } from "./support/portal";

const portal = withPortal();
const MODELS = ["first", "second"];
let server;
let runId;

test.beforeAll(async () => {
  const rows = sums(20, 1);
  rows[2].answer = 0;
  rows[5].question = "As shown in the figure, <b>What is 5 plus 10?</b>";
  rows[8].choices[2] = rows[8].choices[1];
  rows.push(rows[11]);
  server = await startModelServer({ models: MODELS, answer: solveSum });
  await portal.cli("task", "add", writeExam({ name: "staff-exam", rows }).file, "--public");
  for (const model of MODELS) {
    const printed = await portal.cli(
      "eval",
      "--url",
      server.url,
      "--model",
      model,
      "--task",
      "staff-exam",
      "--json",
    );
    runId = JSON.parse(printed).results[0].runId;
  }
});
test.afterAll(() => server.close());

test("a reviewer repairs a bank, and its runs are rescored", async ({ page }) => {
  await portal.signInAs(page, "evaluator");
  const question = (number) => page.getByRole("article", { name: `Question ${number}`, exact: true });
  const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
  const dialog = page.getByRole("dialog");

  await page.goto("/tasks/staff-exam");
  await page.getByRole("link", { name: "Review questions" }).click();
  await expect(page.getByText("21 questions, ranked by their text and the answers of 2 models")).toBeVisible({
    timeout: 20_000,
  });
  await expect(page.getByRole("article")).toHaveCount(4);
  await expect(question(3)).toContainText("2 of 2 models chose C, and none chose the key, A.");
  await expect(question(6)).toContainText("<b>What is 5 plus 10?</b>");

  await press(question(3), "Fix");
  await press(dialog, "Stage the change");
  await expect(dialog).toContainText("Nothing was changed.");
  await dialog.getByRole("radio", { name: "C" }).check();
  await press(dialog, "Stage the change");
  await expect(question(3)).toHaveCount(0);

  await press(question(6), "Fix");
  await dialog.getByLabel("Question", { exact: true }).fill("What is 5 plus 10?");
  await press(dialog, "Stage the change");
  await expect(question(6)).toHaveCount(0);

  await press(question(21), "Retire");
  await press(dialog, "Stage the retirement");
  await expect(question(21)).toHaveCount(0);
  await press(question(9), "It is fine");
  await expect(page.getByText("No suspect questions here")).toBeVisible();

  await page.getByRole("link", { name: "Staged (3)" }).click();
  await expect(
    question(3).getByRole("region", { name: "After the change" }).getByRole("listitem").nth(2),
  ).toContainText("Key");
  server.requests.count = 0;
  await press(page, "Apply changes");
  await press(dialog, "Apply and rescore");
  await expect(page.getByText("2 questions changed, 1 retired.")).toBeVisible();
  await expect(page.getByText("20 questions, ranked by")).toBeVisible({ timeout: 20_000 });
  await expect(page.getByRole("link", { name: "Suspect (0)" })).toBeVisible();

  await page.getByRole("link", { name: "Rescoring of 2 runs on staff-exam" }).click();
  await expect(page.getByText("19 of 20 replies were reused")).toBeVisible({ timeout: 20_000 });
  for (const model of MODELS)
    await expect(page.getByRole("main")).toContainText(new RegExp(`${model}.*?100\\.0%`), {
      timeout: 20_000,
    });
  expect(server.requests.count).toBe(2);

  await page.goto(`/runs/${runId}`);
  await expect(question(3)).toContainText("Wrong");
  await question(9).getByRole("link", { name: "Review" }).click();
  await expect(question(9)).toContainText("Found fine");
  await press(question(9), "Undo");
  await expect(page.getByRole("link", { name: "Suspect (1)" })).toBeVisible();
});
