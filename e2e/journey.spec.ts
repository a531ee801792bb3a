import { readFileSync } from "node:fs";
import { startModelServer } from "./servers/model-server";
import { solveSum, sums, writeExam } from "./support/exam";
import { expect, test, withPortal } from "./support/portal";

const portal = withPortal();
const bank = readFileSync("tasks/data/doctrine-sample/test.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const MARKUP = "<img src=x>";

/** "tuned" gets all but the bank's first ten questions right; "plain" always says A. */
function topTokens(prompt, model) {
  const place = bank.findIndex(({ question }) => prompt.includes(question));
  const known = place < 0 ? solveSum(prompt) : "ABCD"[(bank[place].answer + (place < 10 ? 1 : 0)) % 4];
  const tokens = [` ${model === "tuned" ? known : "A"}`, MARKUP, " The", " It", " We", " So"];
  return tokens.map((token, rank) => ({ token, logprob: Math.log(0.6 / 3 ** rank) }));
}

let server;
let account;
test.beforeAll(async () => {
  server = await startModelServer({ models: ["plain", "tuned"], topTokens, record: true });
});
test.afterAll(() => server.close());

async function chooseEvaluation(page, models) {
  await page.goto("/evaluations/new");
  await expect(page.getByRole("button", { name: "Start evaluation" })).toBeEnabled();
  for (const model of models) await page.getByRole("checkbox", { name: model }).check();
  await page.getByRole("checkbox", { name: /^doctrine-sample/ }).check();
}

test("the first administrator registers a server and its models", async ({ page }) => {
  account = await portal.createFirstAccount(page);
  await expect(page.getByRole("heading", { name: "Try it now" })).toBeVisible();
  await page.getByRole("link", { name: "Add a model from a server" }).click();
  await page.getByRole("button", { name: "Register a server" }).click();
  await page.getByLabel("URL").fill(server.url);
  await page.getByRole("button", { name: "Connect" }).click();
  for (const [name, kind] of Object.entries({ plain: "base", tuned: "fine-tuned" })) {
    await page.getByLabel("Model on the server").selectOption(name);
    await page.getByLabel("Kind").selectOption(kind);
    await page.getByRole("button", { name: "Probe and add" }).click();
    await expect(page.getByRole("heading", { name, level: 1 })).toBeVisible();
    await page.goto("/models/new");
  }
});

test("an evaluation sends the previewed prompt, and its audit shows every answer", async ({ page }) => {
  await portal.signIn(page, account);
  await chooseEvaluation(page, []);
  await page.getByRole("button", { name: "Start evaluation" }).click();
  await expect(page.getByRole("group", { name: "Models" })).toContainText("Choose at least one model.");
  for (const name of ["plain", "tuned"]) await page.getByRole("checkbox", { name }).check();
  await expect(page.getByText("because the choices are one-token labels")).toBeVisible();
  const previewed = await page.getByRole("region", { name: "Exact prompt" }).textContent();
  await page.getByRole("button", { name: "Start evaluation" }).click();

  await expect(page.getByText("Completed", { exact: true })).toBeVisible();
  expect(server.requests.prompts).toContain(previewed);
  await expect(page.getByRole("listitem").filter({ hasText: "plain" })).toContainText(
    "Nearly always one answer",
  );
  await page.getByRole("link", { name: "Audit tuned" }).click();

  const answers = page.getByRole("article");
  await expect(answers).toHaveCount(20);
  await expect(page.getByText("75.0%").first()).toBeVisible();
  await page.getByRole("link", { name: "Next" }).click();
  await expect(answers.first()).toContainText(bank[20].question);
  await page.getByRole("link", { name: "Wrong" }).click();
  await expect(answers).toHaveCount(10);
  await page.getByLabel("Text in the question").fill(bank[0].question.toUpperCase());
  await page.getByRole("button", { name: "Search" }).click();
  await expect(answers).toHaveCount(1);
  await page.reload();
  await expect(answers.getByRole("row").first()).toHaveText(/60\.0%Valid$/);
  await expect(answers.getByRole("row").nth(1)).toHaveText(`${MARKUP.replace(" ", "␣")}20.0%`);
  await answers.getByText("Exact prompt").click();
  expect(await answers.locator("pre").textContent()).toBe(previewed);
});

test("the leaderboard sorts, explains its tasks, and toggles models on the radar", async ({ page }) => {
  for (const name of ["sums-a", "sums-b"]) {
    const { file } = writeExam({ name, rows: sums(20) });
    for (const model of ["plain", "tuned"])
      await portal.cli("eval", "--url", server.url, "--model", model, "--task", file);
  }
  await portal.signIn(page, account);
  await page.getByRole("link", { name: "Leaderboard", exact: true }).click();
  const best = page.getByRole("table", { name: "Leaderboard" }).getByRole("row", { name: "tokens" }).first();
  await expect(best).toContainText(/^1tuned[^%]*91\.7%/);
  await expect(best.getByRole("img", { name: "Fine-tuned" })).toBeVisible();
  await page.getByRole("button", { name: "Average" }).click();
  await expect(best).toContainText(/^2plain/);
  await page.getByRole("button", { name: "Army doctrine sample" }).hover();
  await expect(page.getByRole("tooltip").filter({ hasText: "Top-five rule" })).toContainText("Model-written");

  const drawn = page.locator("svg [data-series]");
  const toggle = page.getByRole("list", { name: "Legend" }).getByRole("button", { name: "plain" });
  await expect(drawn).toHaveCount(2);
  await toggle.click();
  await expect(drawn).toHaveAttribute("data-series", "tuned");
  await toggle.click();
  await expect(drawn).toHaveCount(2);

  await page.getByRole("checkbox", { name: "sums-b" }).uncheck();
  await expect(page).toHaveURL(/hide=sums-b/);
  await page.reload();
  await expect(best).toContainText(/^1tuned[^%]*87\.5%/);
  await best.getByRole("link", { name: "75.0%" }).click();
  await expect(page.getByRole("heading", { name: "Question audit" })).toBeVisible();
});

test("an evaluation is cancelled and resumed, outlives a lost stream, and retries its errors", async ({
  page,
}) => {
  await portal.signIn(page, account);
  await chooseEvaluation(page, ["tuned"]);
  await page.getByRole("spinbutton", { name: "Examples" }).fill("2");
  const isLast = (prompt) => prompt.includes(bank.at(-1).question);
  server.fail({ with: "hang", when: isLast });
  await page.route("**/evaluations/*/events", (route) => route.abort(), { times: 2 });
  await page.getByRole("button", { name: "Start evaluation" }).click();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  await expect(page.getByText("right so far")).toBeVisible();

  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("button", { name: "Cancel evaluation" }).click();
  await expect(page.getByRole("status").filter({ hasText: "Cancelled" })).toBeVisible();
  server.heal();
  server.fail({ with: 400, when: isLast });
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(page.getByText("1 ended in an error")).toBeVisible({ timeout: 30_000 });
  server.heal();
  await page.getByRole("button", { name: "Retry errors" }).click();
  await expect(page.getByText("Completed", { exact: true })).toBeVisible();
  await expect(page.getByText("75.0%").first()).toBeVisible();

  await page.getByRole("link", { name: "See the leaderboard" }).click();
  await page.getByRole("radio", { name: "2 examples" }).check();
  await expect(page.getByRole("row", { name: "Base plain" })).toContainText("In another set-up");
});

test("a close-hold task is refused for an uncleared server, until clearance is asked for and given", async ({
  page,
  newPage,
}) => {
  await portal.cli("task", "add", writeExam({ name: "midterm", rows: sums(12, 3, 500) }).file);
  await portal.signInAs(page, "evaluator");
  await page.goto("/evaluations/new?model=tuned&task=midterm");
  await page.getByRole("button", { name: "Start evaluation" }).click();
  await page.getByRole("button", { name: "Ask for clearance" }).click();
  await expect(page.getByText("Clearance requested")).toBeVisible();

  const administrator = await newPage();
  await portal.signIn(administrator, account);
  await administrator.getByRole("button", { name: "it keeps no logs" }).click();
  await expect(administrator.getByText("Waiting for your decision")).toBeHidden();
  await page.getByRole("button", { name: "Start evaluation" }).click();
  await expect(page.getByText("100.0%", { exact: true })).toBeVisible();
});

test("the theme follows the system until one is chosen, which the first paint then has", async ({ page }) => {
  await portal.signIn(page, account);
  const html = page.locator("html");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(html).toHaveCSS("color-scheme", "dark");
  await expect(async () => {
    await page.getByRole("button", { name: "Light theme" }).click({ timeout: 1000 });
    await expect(html).toHaveCSS("color-scheme", "normal", { timeout: 1000 });
  }).toPass();
  expect(await (await page.reload()).text()).toContain('data-theme="light"');
});
