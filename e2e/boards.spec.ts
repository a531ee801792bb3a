import { startModelServer } from "./servers/model-server";
import { solveSum, sums, writeExam } from "./support/exam";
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

test("the browser draws and sorts the rows of a long leaderboard that the server left out", async ({
  page,
}) => {
  const names = Array.from({ length: 15 }, (_, place) => `entrant-${place + 1}`);
  // Entrant n gets the first 2n of 40 sums right.
  function answer(prompt, model) {
    const left = [...prompt.matchAll(/What is (\d+) plus 10/g)].at(-1)?.[1];
    const key = solveSum(prompt);
    return Number(left) < 2 * (names.indexOf(model) + 1) ? key : "BCDA"["ABCD".indexOf(key)];
  }
  const server = await startModelServer({ models: names, answer });
  const { file } = writeExam({ name: "long-exam", rows: sums(40) });
  const models = names.flatMap((name) => ["--model", name]);
  await portal.cli("eval", "--url", server.url, ...models, "--task", file).finally(server.close);
  await portal.signInAs(page, "evaluator");

  const sent = await (await page.goto("/leaderboard?hide=staff-exam")).text();
  expect(sent.match(/<tbody.*?<\/tbody>/s)[0].match(/entrant-\d+/g)).toHaveLength(12);
  const table = page.getByRole("table", { name: "Leaderboard" });
  const rows = table.getByRole("row").filter({ hasText: "entrant-" });
  const ranking = names.map((name, place) => new RegExp(`${name}\\n[^%]*\\s${5 * (place + 1)}\\.0%`));
  await expect(rows).toHaveText(ranking.toReversed(), { useInnerText: true });
  await table.getByRole("button", { name: "Average" }).click();
  await expect(rows).toHaveText(ranking, { useInnerText: true });
  await page.getByRole("columnheader", { name: "entrant-1", exact: true }).scrollIntoViewIfNeeded();
  await expect(page.getByRole("rowheader", { name: "subject 00" })).toBeInViewport({ ratio: 0.9 });
});
