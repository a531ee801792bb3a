import { writeFileSync } from "node:fs";
import path from "node:path";
import { startModelServer } from "./servers/model-server";
import { writeQuestion } from "./servers/question-writer";
import { manual } from "./support/manual";
import { expect, test, withPortal } from "./support/portal";

const portal = withPortal();

test("an evaluator reserves documents, builds tasks, approves drafts and evaluates", async ({
  page,
  newPage,
}) => {
  const server = await startModelServer({ reply: writeQuestion, answer: () => "A", models: ["writer"] });
  const files = [1, 2].map((seed) => {
    const file = path.join(portal.home, `manual-${seed}.txt`);
    writeFileSync(file, manual(150, seed));
    return file;
  });
  await portal.cli("corpus", "add", ...files, "--name", "sites");
  const admin = await portal.restAs("admin");
  await admin.post("/models/adopt", { url: server.url, model: "writer" });
  await admin.post(`/servers/${(await admin.get("/servers"))[0].id}/clearance`, {});
  await portal.signInAs(page, "evaluator");

  await page.goto("/tasks");
  await page.getByRole("link", { name: "Build from a corpus" }).click();
  await page.getByRole("link", { name: "Build tasks" }).click();
  await page.getByLabel("Name", { exact: true }).fill("sites");
  await page.getByLabel("Questions in each task").fill("12");
  for (const form of ["Paraphrase", "Sentence similarity", "Exam questions"])
    await page.getByLabel(form).check();
  await page.getByLabel("Generator", { exact: true }).selectOption({ label: "writer" });
  await page.getByRole("button", { name: "Build" }).click();
  await expect(page.getByText("sites has no document that is reserved")).toBeVisible();
  await page.getByRole("button", { name: "Reserve a tenth" }).click();
  await expect(page.getByText("Reserved for evaluation: 1 of 2 documents")).toBeVisible();
  await page.getByRole("button", { name: "Build" }).click();
  await expect(page.getByRole("link", { name: "Evaluate", exact: true })).toHaveCount(4, { timeout: 60_000 });
  await expect(page.getByRole("link", { name: "Review drafts" })).toBeVisible({ timeout: 60_000 });

  await page.getByRole("link", { name: "sites-mr" }).click();
  await expect(page.getByRole("row", { name: /Longest option/ })).toContainText("25.0%8.9% to 53.2%");
  await page.goBack();

  await page.getByRole("link", { name: "Review drafts" }).click();
  const draft = (number) => page.getByRole("article", { name: `Draft ${number}`, exact: true });
  await expect(draft(1).getByRole("blockquote")).toContainText(" will ");
  await draft(1).getByRole("button", { name: "Approve" }).click();
  await draft(2).getByRole("button", { name: "Reject" }).click();
  await draft(3).getByRole("button", { name: "Correct" }).click();
  await page.getByLabel("Question", { exact: true }).fill("Which <b>site</b> is inspected?");
  await page.getByRole("button", { name: "Save and approve" }).click();
  await expect(page.getByText("2 drafts approved")).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.getByRole("button", { name: "Add to the task" }).click();
  await page.getByRole("link", { name: "In the task (2)" }).click();
  await expect(draft(3)).toContainText("Which <b>site</b> is inspected?");

  await page.goto("/tasks");
  await expect(page.getByRole("row", { name: /sites-exam/ })).toContainText("Close-holdGenerated");
  const evaluation = await portal.cli(
    "eval",
    "--model",
    "writer",
    "--task",
    "sites-mr",
    "--task",
    "sites-exam",
    "--json",
  );
  const results = Object.fromEntries(JSON.parse(evaluation).results.map((result) => [result.task, result]));
  expect(results).toMatchObject({ "sites-mr": { n: 12, value: 0.25 }, "sites-exam": { n: 2 } });

  const trainer = await newPage();
  await portal.signInAs(trainer, "trainer");
  await trainer.goto("/admin/corpora/sites");
  await trainer.getByRole("link", { name: "Reserve for evaluation" }).click();
  await trainer.getByRole("button", { name: "Reserve", exact: true }).click();
  await expect(trainer.getByText("2 of 2 documents")).toBeVisible();
  await expect(trainer.getByRole("button", { name: "Give back" })).toHaveCount(0);
  await trainer.goto("/review/sites-exam/drafts");
  await expect(trainer.getByRole("article")).toHaveCount(0);

  const built = await portal.cli(
    "task",
    "build",
    "sites",
    "--name",
    "again",
    "--form",
    "NSR",
    "--size",
    "100",
  );
  expect(built).toContain("again-nsr: Next-sentence reasoning, 100 questions from 2 documents");
  expect(built).toContain("No shortcut is clearly better than chance (50.0%)");
  await server.close();
});
