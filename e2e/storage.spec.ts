import { randomBytes } from "node:crypto";
import { startModelServer } from "./servers/model-server";
import { solveSum, writeExam } from "./support/exam";
import { expect, test, withPortal } from "./support/portal";

const portal = withPortal();

async function confirm(page, opener, label) {
  await page.getByRole("button", { name: opener, exact: true }).click();
  await page.getByRole("dialog").getByRole("button", { name: label }).click();
}

test("a user finds what takes up the disk, deletes it, and gives the space back", async ({ page }) => {
  const server = await startModelServer({ answer: solveSum, models: ["first", "second"] });
  const models = ["--model", "first", "--model", "second"];
  await portal.cli("eval", "--url", server.url, ...models, "--task", writeExam().file).finally(server.close);
  const rest = await portal.restFor((await portal.signInAs(page, "evaluator", "admin")).email);
  await rest.send("/files?name=forgotten.zip", { method: "POST", body: randomBytes(3e6) });

  await page.getByRole("link", { name: "Storage" }).click();
  const items = page.getByRole("table", { name: "Largest items" });
  await expect(items.getByRole("row").nth(1)).toContainText(/forgotten.zip.*3.0 MB/);
  await confirm(page, "Delete forgotten.zip", "Delete it");
  await expect(items).not.toContainText("forgotten.zip");

  await page.getByRole("link", { name: "Evaluation", exact: true }).click();
  await items.getByRole("link", { name: /^first, second/ }).click();
  await page.locator("a[href='/runs/1']").first().click();
  await page.waitForURL("/runs/1");
  await confirm(page, "Delete", "Delete the run");
  await page.waitForURL(/evaluations\//);
  await expect(page.locator("a[href='/runs/1']")).toHaveCount(0);
  await confirm(page, "Delete", "Delete the evaluation");
  await page.waitForURL("/evaluations");

  await page.goto("/admin/storage?kind=evaluation");
  await expect(page.getByText("Nothing of this kind is stored.")).toBeVisible();
  await confirm(page, "Give space back", "Start");
  await expect(page.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "100");
});
