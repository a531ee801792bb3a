import { startModelServer } from "./servers/model-server";
import { solveSum, sums, writeExam } from "./support/exam";
import { expect, test, withPortal } from "./support/portal";

const portal = withPortal();

/** How many of every ten sums each model gets right: in the domain task, and in the general one. */
const SKILLS = { parent: [6, 9], tuned: [10, 6], lazy: [0, 0] };
const evaluationOf = {};
let server;

function answer(prompt, model) {
  const left = Number([...prompt.matchAll(/What is (\d+) plus 10/g)].at(-1)?.[1] ?? 0);
  if (model === "lazy") return "A";
  const key = solveSum(prompt);
  return left % 10 < SKILLS[model][left < 1000 ? 0 : 1] ? key : "BCDA"["ABCD".indexOf(key)];
}

test.beforeAll(async () => {
  server = await startModelServer({ models: Object.keys(SKILLS), answer });
  const tasks = ["domain", "general"].flatMap((area, place) => {
    const edit = (yaml) => `${yaml}  - area: ${area}\n`;
    return ["--task", writeExam({ name: `${area}-exam`, rows: sums(60, 3, place * 1000), edit }).file];
  });
  for (const model of Object.keys(SKILLS))
    evaluationOf[model] = JSON.parse(
      await portal.cli("eval", "--url", server.url, "--model", model, ...tasks, "--json"),
    ).id;
  await server.close();
});

test("the command fails a pipeline on a regression, and only when asked", async () => {
  const { parent, tuned } = evaluationOf;
  const { results } = JSON.parse(await portal.cli("compare", parent, tuned, "--json"));
  expect(results).toMatchObject([
    {
      task: "domain-exam",
      difference: 0.4,
      low: expect.any(Number),
      high: expect.any(Number),
      p: expect.any(Number),
    },
    { task: "general-exam", difference: -0.3 },
  ]);
  const gated = await portal.run(["compare", parent, tuned, "--fail-on-regression"]);
  expect(gated).toMatchObject({ code: 1, stdout: expect.stringMatching(/general-exam .* worse/) });
  expect((await portal.run(["compare", "lazy", tuned, "--fail-on-regression"])).code).toBe(0);
  expect((await portal.run(["compare", "1", "2"])).code).toBe(2);
});

test("a comparison leads to the lost questions, side by side", async ({ page }) => {
  await portal.signInAs(page, "evaluator");
  await page.getByRole("link", { name: "Compare", exact: true }).click();
  await page.getByLabel("First").selectOption({ label: "parent" });
  await page.getByLabel("Second").selectOption({ label: "tuned" });
  await page.getByRole("button", { name: "Compare" }).click();
  await expect(page.getByRole("region", { name: "Summary" })).toContainText(
    /better on domain tasks.*worse on general tasks/,
  );
  await page.getByRole("link", { name: "18 lost in general-exam" }).click();
  const sides = page.getByRole("article", { name: "Question 7", exact: true });
  await expect(sides).toHaveText([/Correct.*1006 plus 10/s, /Wrong.*1006 plus 10/s]);

  await page.goto("/compare?first=1&second=2");
  await expect(page.getByText("Nothing here is like for like.")).toBeVisible();
  await page.goto("/runs/5");
  await expect(page.getByRole("table", { name: "Confusion matrix" }).getByRole("row").last()).toContainText(
    "60 (100.0%)",
  );
  await expect(page.getByText("Balanced accuracy is 25.0%")).toBeVisible();
});

test("a leader reads who is best, filters by address, and opens a report without questions", async ({
  page,
  newPage,
}) => {
  await portal.signInAs(page, "evaluator");
  await page.goto("/boards/new");
  await page.getByLabel("Name").fill("Selection");
  for (const name of ["domain-exam", "general-exam", ...Object.keys(SKILLS), "All leaders"])
    await page.getByRole("checkbox", { name }).check();
  await page.getByRole("button", { name: "Add a score" }).click();
  await page.getByLabel("Who or what").fill("Pass mark");
  await page.getByLabel("Score, in %").fill("70");
  await page.getByRole("button", { name: "Make board" }).click();
  await expect(page.getByRole("row", { name: "Pass mark" })).toContainText("70.0%");

  const leader = await newPage();
  await portal.signInAs(leader, "leader");
  await leader.goto(page.url());
  const summary = leader.getByRole("region", { name: "Summary" });
  await expect(summary).toContainText(
    "tuned scores highest, with an average of 80.0% over 2 tasks, but parent is tied",
  );
  await expect(summary).toContainText("One answer: lazy on domain-exam");
  await leader.getByLabel("Task shown by subject").selectOption("general-exam");
  await expect(leader).toHaveURL(/subjects=general-exam/);
  await expect(leader.getByRole("table", { name: "Scores by subject" })).toContainText("90.0%");
  await leader.getByRole("checkbox", { name: "general-exam" }).uncheck();
  await expect(summary).toContainText("tuned is best");

  const download = leader.waitForEvent("download");
  await leader.getByRole("link", { name: "CSV" }).click();
  const csv = await new Response(await (await download).createReadStream()).text();
  expect([csv.includes("tuned,base,1,domain-exam"), csv.includes("general-exam")]).toEqual([true, false]);

  await leader.getByRole("link", { name: "Report" }).click();
  await expect(leader.getByRole("table", { name: "Scores on domain-exam" })).toContainText(
    "One answer, At baseline",
  );
  await expect(summary).toContainText("Left out of this report: general-exam.");
  expect(await (await leader.reload()).text()).not.toMatch(/plus 10|\/runs\/\d|runId\\?":\d/);
  await leader.emulateMedia({ media: "print" });
  await expect(leader.getByRole("button", { name: "Print" })).toBeHidden();
  await expect(leader.getByRole("heading", { name: "Method" })).toBeVisible();
  expect((await leader.request.get("/api/v1/comparison?first=1&second=3")).status()).toBe(403);
});
