import { startModelServer } from "./servers/model-server";
import { solveSum, writeExam } from "./support/exam";
import { expect, test, withPortal } from "./support/portal";
import { preloading, SET_COUNTS, setRequestCount } from "./support/request-counts";

const portal = withPortal(() => ({ NODE_OPTIONS: preloading(SET_COUNTS) }));

const button = (page, name) => page.getByRole("button", { name, exact: true });

test("a page past the rate limit says to wait, and opens afterwards", async ({ page }) => {
  const { id } = await portal.signInAs(page, "tester");
  await setRequestCount(portal.url, id, 30_000);
  await page.getByRole("link", { name: "Models", exact: true }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Wait a minute, then try again");
  await setRequestCount(portal.url, id, 0);
  await button(page, "Try again").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Models");
});

test("a failed job names no stage, and a list's error goes once the choice changes", async ({ page }) => {
  await portal.signInAs(page, "trainer");
  await page.goto("/admin/training-sets/new");
  async function importFile(name, text) {
    await page
      .getByLabel("File", { exact: true })
      .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
    await button(page, "Import").click();
  }
  await button(page, "Import data").click();
  await importFile("roster.csv", "rank,unit\nSGT,HHC\n");
  await expect(page.getByRole("dialog").getByRole("status")).toHaveText("Failed");
  await importFile("drills.csv", "instruction,output\nName a drill.,React to contact.\n");
  await expect(page.getByRole("dialog")).toHaveCount(0);

  await page.getByLabel("Name", { exact: true }).fill("drills");
  const [source, error] = [
    page.getByRole("checkbox", { name: /^drills/ }),
    page.getByText("Choose at least one source."),
  ];
  await button(page, "Build the set").click();
  await expect(error).toBeVisible();
  await source.check();
  await expect(error).toBeHidden();
  await source.uncheck();
  await button(page, "Build the set").click();
  await expect(error).toBeVisible();
});

test("only its starter is offered to delete an evaluation or a run", async ({ page, newPage }) => {
  const server = await startModelServer({ answer: solveSum, models: ["adder"] });
  await (await portal.restAs("admin")).post("/models/adopt", { url: server.url, model: "adder" });
  await portal.signInAs(page, "evaluator");
  await page.goto("/evaluations/new?model=adder&task=doctrine-sample");
  await button(page, "Start evaluation").click();
  await expect(button(page, "Delete")).toBeVisible();
  await server.close();

  const colleague = await newPage();
  await portal.signInAs(colleague, "evaluator");
  for (const address of [page.url(), `${portal.url}/runs/1`]) {
    await Promise.all([page.goto(address), colleague.goto(address)]);
    await expect(button(page, "Delete")).toBeVisible();
    await expect(colleague.getByText("doctrine-sample, version 1")).toBeVisible();
    await expect(button(colleague, "Delete")).toHaveCount(0);
  }
});

test("the first account is led to register a cluster, and sees where it is in a long menu", async ({
  page,
}) => {
  await portal.signInAs(page, "admin", "evaluator", "trainer");
  await page.goto("/admin/training/new");
  await page.getByRole("link", { name: "Register a cluster" }).click();
  await page.waitForURL("/admin/clusters/new");
  await page.goto("/admin/storage");
  await expect(page.getByRole("link", { name: "Storage", exact: true })).toBeInViewport();
});

test("a board that is handed over keeps a task whose scores its new maker may not see", async ({ page }) => {
  const server = await startModelServer({ answer: solveSum, models: ["summer"] });
  await portal
    .cli("eval", "--url", server.url, "--model", "summer", "--task", writeExam({ name: "final" }).file)
    .finally(server.close);
  const [former, heir] = [await portal.addUser("evaluator"), await portal.signInAs(page, "evaluator")];
  const rest = await portal.restFor(former.email);
  const held = (await rest.get("/datasets")).find(({ closeHold }) => closeHold);
  await portal.cli("dataset", "hand-over", held.name, "--to", former.email);
  const modelIds = (await rest.get("/board-choices")).models.map(({ id }) => id);
  const { id } = await rest.post("/boards", { name: "Finals", tasks: ["final"], modelIds });

  expect(await portal.cli("board", "hand-over", "--from", former.email, "--to", heir.email)).toBe("Finals");
  await page.goto(`/boards/${id}/edit`);
  await expect(
    page.getByRole("checkbox", { name: /^final It has no scores that you may see/ }),
  ).toBeChecked();
  await page.getByLabel("All leaders").check();
  await button(page, "Save board").click();
  await expect(page.getByText("Shared with all leaders")).toBeVisible();
  await expect(page.getByText("no results that you may see on final")).toBeVisible();
});
