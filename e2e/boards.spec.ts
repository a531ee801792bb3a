import { startModelServer } from "./servers/model-server";
import { solveSum, writeExam } from "./support/exam";
import { expect, test, withPortal } from "./support/portal";

const portal = withPortal();
const NAME = "Source <b>selection</b>";

test.beforeAll(async () => {
  const server = await startModelServer({ models: ["candidate", "withheld"], answer: solveSum });
  const { file } = writeExam({ name: "staff-exam" });
  for (const model of ["candidate", "withheld"])
    await portal.cli("eval", "--url", server.url, "--model", model, "--task", file);
  await server.close();
});

async function expectScoresOnly(page) {
  const table = page.getByRole("table", { name: "Leaderboard" });
  await expect(table.getByRole("row", { name: "candidate" })).toContainText("100.0%");
  await expect(table.getByRole("link")).toHaveCount(0);
  await expect(page.getByRole("link", { name: "Edit" })).toHaveCount(0);
  expect(await (await page.reload()).text()).not.toMatch(/withheld|plus 10|\/runs\/\d/);
}

async function expectHidden(page, path) {
  await page.goto("/leaderboard");
  expect(await page.content()).not.toContain("selection");
  await page.goto(path);
  await expect(page.getByRole("heading", { name: "Page not found" })).toBeVisible();
  expect((await page.request.get(`/api/v1${path}`)).status()).toBe(404);
}

test("a board reaches its audience, as previewed, and no one else", async ({ page, newPage }) => {
  const [inside, outside, colleague] = [await newPage(), await newPage(), await newPage()];
  const leader = await portal.signInAs(inside, "leader");
  await portal.signInAs(outside, "leader");
  await portal.signInAs(colleague, "evaluator", "admin");
  await portal.signInAs(page, "evaluator");

  await page.goto("/leaderboard");
  await page.getByRole("link", { name: "New board" }).click();
  await page.getByLabel("Name").fill(NAME);
  await page.getByRole("checkbox", { name: "candidate" }).check();
  await page.getByRole("checkbox", { name: leader.email }).check();
  await page.getByRole("button", { name: "Make board" }).click();
  await expect(page.getByRole("group", { name: "Tasks" })).toContainText("Choose at least one task.");
  await page.getByRole("checkbox", { name: "staff-exam" }).check();
  await page.getByRole("button", { name: "Make board" }).click();
  await expect(page.getByRole("heading", { name: NAME })).toBeVisible();
  await expect(page.getByRole("table").getByRole("link")).toHaveCount(1);
  const path = new URL(page.url()).pathname;

  await page.getByRole("link", { name: "Preview as a leader" }).click();
  await expect(page.getByText("You are previewing")).toBeVisible();
  await expectScoresOnly(page);

  await inside.getByRole("link", { name: "Leaderboard", exact: true }).click();
  await expect(inside).toHaveURL(path);
  await expectScoresOnly(inside);
  await expectHidden(outside, path);
  await expectHidden(colleague, path);

  await page.getByRole("link", { name: "End the preview" }).click();
  await page.getByRole("link", { name: "Edit" }).click();
  await page.getByRole("checkbox", { name: leader.email }).uncheck();
  await page.getByRole("checkbox", { name: "All evaluators" }).check();
  await page.getByRole("button", { name: "Save board" }).click();
  await expect(page.getByText("Shared with all evaluators")).toBeVisible();
  await expectHidden(inside, path);
  await colleague.goto("/leaderboard");
  await expect(colleague.getByRole("link", { name: NAME })).toBeVisible();

  await page.getByRole("link", { name: "Edit" }).click();
  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Delete board" }).click();
  await expect(page).toHaveURL("/leaderboard");
  await expectHidden(colleague, path);
});
