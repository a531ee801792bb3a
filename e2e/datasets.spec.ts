import { readFileSync } from "node:fs";
import { startHubServer } from "./servers/hub-server";
import { expect, test, withPortal } from "./support/portal";

let hub;
let owner;
let bankUrl;

const portal = withPortal(async () => {
  hub = await startHubServer({
    repositories: { "datasets/acme/notes": { files: { "train.jsonl": '{"text":"Halt."}\n' } } },
  });
  return { HF_ENDPOINT: hub.url };
});
test.afterAll(() => hub.close());

const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const link = (page, name) => page.getByRole("link", { name, exact: true });

/** Its keys could count from 0 or 1, its question column has an unusual name, and one row has no key. */
const MIDTERM = file(
  "MS200 midterm.csv",
  [
    "Wording;A;B;C;Answer",
    ...Array.from(
      { length: 30 },
      (_, place) => `Which <b>unit</b> is number ${place}?;Squad;Platoon;Company;${1 + (place % 2)}`,
    ),
    "Which has no key?;Squad;Platoon;Company;",
  ].join("\n"),
);

test("an instructor corrects an exam's reading, and has a task", async ({ page }) => {
  owner = await portal.signInAs(page, "evaluator");
  await link(page, "Datasets").first().click();
  await link(page, "Import").click();
  await expect(page.getByLabel("Files")).toBeEnabled();
  await page.getByLabel("Files").setInputFiles(MIDTERM);
  await expect(page.getByText("Which column holds the question?")).toBeVisible();
  await expect(button(page, "Import")).toBeDisabled();
  await page.getByLabel("Question", { exact: true }).selectOption("Wording");
  await button(page, "1 is the first option").click();
  await expect(page.getByText("with 30 usable questions")).toBeVisible();
  await expect(page.getByText("Line 32: It has no answer key.")).toBeVisible();
  await expect(page.locator("pre")).toHaveText(
    "Which <b>unit</b> is number 0?\nA. Squad\nB. Platoon\nC. Company\nAnswer:",
  );
  await page.getByLabel("Reserve the first five").check();
  await expect(page.locator("pre")).toContainText(/number 4\?.*Answer: A.*number 5\?/s);
  await page.getByLabel("Course").fill("MS200");
  await button(page, "Import").click();

  await expect(page.getByText("Version 1 is close-hold. Rows in each split: dev 5, test 25.")).toBeVisible();
  bankUrl = await link(page, "Open the dataset").getAttribute("href");
  await link(page, "Evaluate a model on it").click();
  await expect(page).toHaveURL("/evaluations/new?task=MS200+midterm");
});

test("a second exam is appended, and the questions are paged and exported", async ({ page }) => {
  await portal.signIn(page, owner);
  await page.goto(bankUrl);
  await link(page, "Add an exam").click();
  await expect(page.getByLabel("Files")).toBeEnabled();
  await page
    .getByLabel("Files")
    .setInputFiles(file("final.txt", "Who leads a squad?\nA. A general\nB. A sergeant\nANSWER: B\n"));
  await expect(page.locator("pre")).toContainText(/number 4\?.*Who leads a squad\?/s);
  await page.getByLabel("Course").fill("MS300");
  await button(page, "Import").click();
  await link(page, "Open the dataset").click();
  await expect(page.getByRole("table", { name: "Versions" }).getByRole("row").nth(1)).toContainText(
    "dev 5, test 26",
  );

  await link(page, "Version").click();
  await expect(page.getByRole("table", { name: "Versions" }).getByRole("row").nth(1)).toContainText(
    "Version 1",
  );

  await link(page, "Questions").click();
  await link(page, "Next").click();
  await expect(page.getByText("21 to 26 of 26")).toBeVisible();
  await expect(page.getByText("course: MS300")).toBeVisible();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    link(page, "Export this split").click(),
  ]);
  expect(
    readFileSync(await download.path(), "utf8")
      .trim()
      .split("\n"),
  ).toHaveLength(26);
});

test("the owner grants and withdraws a right, sees its use, and hands the bank over", async ({
  page,
  newPage,
}) => {
  const other = await newPage();
  const colleague = await portal.signInAs(other, "evaluator");
  const rowsStatus = async () => (await other.goto(`${bankUrl}/rows`)).status();
  expect(await rowsStatus()).toBe(403);

  await portal.signIn(page, owner);
  await page.goto(`${bankUrl}/rights`);
  const box = page.getByLabel(`See questions: ${colleague.email}`);
  await box.check();
  await expect.poll(rowsStatus).toBe(200);
  await expect(link(other, "Export")).toBeHidden();
  await box.uncheck();
  await expect.poll(rowsStatus).toBe(403);
  await link(page, "Exposure").click();
  await expect(
    page.getByRole("table", { name: "People" }).getByRole("row", { name: colleague.email }),
  ).toContainText("Viewed");

  await link(page, "Rights").click();
  await button(page, "Hand over").click();
  await page.getByLabel("New owner").selectOption(colleague.email);
  await button(page, "Hand it over").click();
  await expect(page.getByText("Its questions are close-hold.")).toBeVisible();

  await other.goto(bankUrl);
  await button(other, "Mark public").click();
  await button(other, "Mark it public").click();
  await expect(button(other, "Mark close-hold")).toBeVisible();
  await button(other, "Delete").click();
  await button(other, "Delete the dataset").click();
  await expect(other.getByText("No datasets yet")).toBeVisible();
});

test("a failed import from the Hub keeps the form, and the next one is public", async ({ page }) => {
  await portal.signIn(page, owner);
  await page.goto("/datasets/new?from=hub");
  await expect(button(page, "Import")).toBeEnabled();
  await page.getByLabel("Repository").fill("acme/note");
  await button(page, "Import").click();
  await expect(page.getByText("acme/note was not found")).toBeVisible();
  await button(page, "Go back").click();
  await page.getByLabel("Repository").press("End");
  await page.getByLabel("Repository").press("s");
  await button(page, "Import").click();
  await expect(page.getByText("Version 1 is public. Rows in each split: train 1.")).toBeVisible();
});
