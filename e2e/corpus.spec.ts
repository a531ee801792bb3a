import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { regulation } from "./pdf-files";
import { expect, test, withPortal } from "./support/portal";

const portal = withPortal();

const button = (page, name) => page.getByRole("button", { name, exact: true });
const link = (page, name) => page.getByRole("link", { name, exact: true });
const row = (page, text) => page.getByRole("row").filter({ hasText: text });

function folderWith(files) {
  for (const [name, content] of Object.entries(files)) {
    const path = test.info().outputPath("publications", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  return test.info().outputPath("publications");
}

test("a trainer takes a folder to a reviewed, searched and exported corpus", async ({ page }) => {
  const folder = folderWith({
    "bridges.pdf": regulation(),
    "old/bridges.pdf": regulation({ date: "1 June 2009" }),
    "depots.pdf": regulation({ number: "999–2", topic: "depot", banner: "CUI" }),
    "notes.md": "# Field <b>notes</b>\n\nNever type `<script>alert(1)</script>` on the radio.",
    "torn.pdf": regulation().subarray(0, 300),
  });
  await portal.signInAs(page, "trainer");
  await link(page, "Corpora").first().click();
  await button(page, "New corpus").click();
  await page.getByLabel("Name").fill("Doctrine");
  await button(page, "Create").click();
  await expect(button(page, "Add a folder")).toBeEnabled();

  await page.route("**/files?*", (route) => route.abort(), { times: 1 });
  await page.getByLabel("Folder", { exact: true }).setInputFiles(folder);
  await expect(page.getByText("The connection was lost.")).toBeVisible();
  await page.getByLabel("Folder", { exact: true }).setInputFiles(folder);
  await expect(page.getByText("Unchanged, and not read again: 4 files.")).toBeVisible();
  await expect(row(page, "torn.pdf")).toContainText("is damaged, cut short", { timeout: 30_000 });
  await expect(row(page, "2009-06-01")).toContainText("Superseded by");
  await expect(row(page, "Army Regulations").getByRole("cell").first()).toHaveText("1");

  await link(page, "Review").click();
  await expect(page).toHaveURL(/\?show=held$/);
  await expect(row(page, "depots.pdf")).toContainText('Marked "CUI" on page 2');
  await link(page, "Tokens").click();
  await expect(page).toHaveURL(/\?show=held&sort=-tokens$/);
  await expect(row(page, "torn.pdf")).toHaveCount(0);
  await page.getByLabel("Tick all").check();
  await button(page, "Release").click();
  await button(page, "Release for use").click();
  await expect(row(page, "Army Regulations").getByRole("cell").first()).toHaveText("2");

  await page.getByLabel("Search the text").fill("Who closes a failed depot?");
  await button(page, "Search").click();
  await expect(page.locator("mark").first()).toBeVisible();
  await page
    .getByRole("main")
    .getByRole("listitem")
    .first()
    .getByRole("link", { name: /AR 999-2.*page 3/ })
    .click();
  await expect(page.getByText(/^The engineer closes a depot .* the repairs are complete\.$/)).toBeVisible();
  await page.getByRole("link", { name: /^References \(/ }).click();
  await expect(page.getByText("Removed: references")).toHaveCount(1);
  await expect(page.getByRole("deletion").last()).toHaveText("AR 25–30, Publishing Program");

  await link(page, "Corpus").click();
  await button(page, "Cleaning").click();
  await page.getByLabel("Cleaning profile").selectOption("TRACLM v1");
  await button(page, "Apply").click();
  await expect(page.getByText("It removed 0 more.")).toBeVisible({ timeout: 30_000 });
  await expect(link(page, "Ready (3)")).toBeVisible();
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Export").click()]);
  expect(readFileSync(await download.path(), "utf8")).toContain(
    "never type <script>alert(1)</script> on the radio.",
  );
});

test("an administrator allows a site, and the command line fetches from it alone", async ({ page }) => {
  const add = ["corpus", "add", `${portal.url}/robots.txt`, "--name", "web"];
  expect(await portal.run(add)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not an allowed site"),
  });
  await portal.signInAs(page, "admin");
  await page.goto("/admin/settings");
  await expect(button(page, "Save sites")).toBeEnabled();
  await page.getByLabel("Allowed sites").fill(portal.url);
  await button(page, "Save sites").click();
  await expect(page.getByText("Sites saved.")).toBeVisible();

  const remote = { MILBENCH_URL: portal.url, MILBENCH_TOKEN: (await portal.restAs("trainer")).token };
  const added = await portal.run(
    [...add, folderWith({ "a.pdf": regulation(), "b.pdf": "Not a PDF" })],
    remote,
  );
  expect(added).toMatchObject({ code: 0, stderr: expect.stringContaining("Failed: b.pdf is damaged") });
  const { stdout } = await portal.run(["corpus", "export", "web"], remote);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { file: "a.pdf", title: "Care of the bridge", text: expect.stringContaining("under AR 381–20.") },
    { file: `${portal.url}/robots.txt`, text: expect.stringContaining("Disallow") },
  ]);
});
