import { writeFileSync } from "node:fs";
import path from "node:path";
import { startModelServer } from "./servers/model-server";
import { isJudging, writeAndPass } from "./servers/pair-writer";
import { expect, test, withPortal } from "./support/portal";

const portal = withPortal();

const RULES =
  "The armorer inspects every rifle before issue and records each fault in the arms room log. " +
  "A rifle with a cracked bolt is tagged, locked away and reported to the supply sergeant the same day. " +
  "The commander reviews the log each month and signs it in ink. <b>Keys</b> never leave the building.";

test("a trainer tries prompts, generates pairs and reviews them", async ({ page }) => {
  const reply = (prompt) =>
    isJudging(prompt) && prompt.includes("specialist term")
      ? "Reason: It defines no term.\nVerdict: FAIL"
      : writeAndPass(prompt);
  const server = await startModelServer({ reply, models: ["writer"] });
  const file = path.join(portal.home, "arms-room.txt");
  writeFileSync(file, RULES);
  await portal.cli("corpus", "add", file, "--name", "arms");
  await (await portal.restAs("admin")).post("/models/adopt", { url: server.url, model: "writer" });
  await portal.signInAs(page, "trainer");

  await page.getByRole("link", { name: "Synthetic Q&A" }).first().click();
  await page.getByRole("link", { name: "Generate pairs" }).click();
  await page.getByLabel("Generator", { exact: true }).selectOption({ label: "writer" });
  const prompt = page.getByLabel("Summarization prompt");
  await prompt.fill("Sum up {{ subject }}.");
  await page.getByRole("button", { name: "Try on five chunks" }).click();
  await expect(page.getByText(/summarization prompt cannot be used.*subject/)).toBeVisible();
  await prompt.fill("Sum it up.");
  await page.getByRole("button", { name: "Try on five chunks" }).click();
  await expect(page.getByText(/would give about 5 pairs from 14 calls/)).toBeVisible();
  await expect(page.getByRole("article")).toHaveCount(6);
  expect(await page.content()).not.toContain(server.url);

  await page.getByLabel("Name", { exact: true }).fill("arms-qa");
  await page.getByRole("button", { name: "Start" }).click();
  await expect(page.getByText("5 accepted from arms")).toBeVisible();
  await expect(page.getByRole("row", { name: /The judge failed it/ })).toContainText("3");

  await page.getByRole("link", { name: "Review pairs" }).click();
  const [first, unsuitable, third] = [0, 1, 2].map((place) => page.getByRole("article").nth(place));
  await expect(first).toContainText("<b>Keys</b>");
  await expect(unsuitable).toContainText("It defines no term.");
  await first.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Answer").fill("Each rifle is inspected.");
  await page.getByRole("button", { name: "Save and accept" }).click();
  await expect(first).toContainText("Edited");
  await third.getByRole("button", { name: "Reject" }).click();
  await expect(third).toContainText("Rejected by a reviewer");

  const exported = (await portal.cli("pairs", "export", "arms-qa"))
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(exported.map(({ category }) => category)).toEqual([
    "summarization",
    "commonsense",
    "paraphrase",
    "completion",
  ]);
  expect(exported[0].answer).toBe("Each rifle is inspected.");

  const prompts = path.join(portal.home, "prompts.yaml");
  writeFileSync(prompts, (await portal.cli("pairs", "prompts")).replace("specialist term", "word"));
  const trial = await portal.cli("synthesize", "arms", "--model", "writer", "--prompts", prompts, "--try");
  expect(trial).toContain("would give about 6 pairs from 10 calls");
  await server.close();
});
