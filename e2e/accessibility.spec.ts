import { fill, MODEL_SERVER } from "./releases/fill";
import { startIdentityProvider } from "./servers/identity-provider";
import { startModelServer } from "./servers/model-server";
import { slurmMissing } from "./servers/slurm-cluster";
import { expectAccessible, violationsOn } from "./support/accessibility";
import { addressesOn, ROUTES } from "./support/every-page";
import { expect, test, withPortal } from "./support/portal";

const portal = withPortal();
const servers = [];
test.afterAll(() => Promise.all(servers.map((server) => server.close())));

const LAPTOP = { width: 1360, height: 860 };
const TABLET = { width: 820, height: 1100 };
const EVERY_ROLE = ["admin", "evaluator", "trainer", "tester", "leader"];

const button = (page, name) => page.getByRole("button", { name, exact: true });
const link = (page, name) => page.getByRole("link", { name, exact: true });
const stepsOn = (page) => page.locator("section", { hasText: "Next steps" }).getByRole("link");

const VIEWS = ["light", "dark"].flatMap((scheme) => [LAPTOP, TABLET].map((size) => [scheme, size]));

/** Scans the page in light and dark, on a laptop and a tablet. SCREENSHOTS names a folder to keep pictures in. */
async function check(page, name) {
  for (const [colorScheme, size] of VIEWS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    const where = `${name} in ${colorScheme} at ${size.width}`;
    expect.soft(await violationsOn(page), where).toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), where).toBe(size.width);
    const folder = process.env.SCREENSHOTS;
    if (folder)
      await page.screenshot({
        path: `${folder}/${colorScheme}-${size.width}${name.replaceAll("/", "_")}.png`,
        fullPage: true,
      });
  }
}

test("on an empty installation, the home page gives each role a step", async ({ newPage }) => {
  const firstSteps = {
    admin: /Add a model from a server/,
    evaluator: /Propose a model server/,
    trainer: /Add your publications/,
    tester: /No model to chat with yet/,
    leader: /No board has been shared with you yet/,
  };
  for (const [role, step] of Object.entries(firstSteps)) {
    const page = await newPage();
    await portal.signInAs(page, role);
    await expect(stepsOn(page).first()).toHaveText(step);
    await page.close();
  }
});

test("every page passes the scan, and none scrolls sideways", async ({ page }) => {
  test.setTimeout(900_000);
  const user = await portal.addUser(...EVERY_ROLE);
  const rest = await portal.restFor(user.email);
  await rest.post("/users", { email: "leader@example.test", roles: ["leader"] });
  servers.push(await startModelServer(MODEL_SERVER), await startIdentityProvider(portal.url));
  await fill(rest, { server: servers[0], issuer: servers[1].issuer });
  const addressOf = await addressesOn(rest);

  async function visit(route, address, status = 200) {
    expect.soft((await page.goto(address)).status(), route).toBe(status);
    await page.evaluate(() => new Promise(requestIdleCallback));
    if (route === "/leaderboard") await page.getByRole("table", { name: "Scores by subject" }).waitFor();
    // Neither sent elsewhere nor failed in the browser.
    expect.soft(page.url()).toBe(new URL(address, portal.url).href);
    expect
      .soft(await page.locator("h1").allTextContents(), route)
      .toEqual([expect.not.stringMatching(/not be shown/)]);
    expect
      .soft(await page.getByLabel("Classification", { exact: true }).allTextContents())
      .toEqual(["TEST DATA"]);
    await check(page, route);
  }
  const signedOut = { "/sign-in": "/sign-in", "/welcome/[code]": user.link };
  for (const [route, address] of Object.entries(signedOut)) await visit(route, address);
  await portal.setPassword(page);
  await expect(stepsOn(page)).toContainText([
    /Follow supply-7b/,
    /Build tasks from a corpus/,
    /Watch the disk/,
  ]);
  const skipped = [...Object.keys(signedOut), ...(slurmMissing() ? ["/admin/serving/[id]"] : [])];
  for (const route of ROUTES.filter((route) => !skipped.includes(route)))
    await visit(route, addressOf(route));
  await visit("/no-such-page", "/no-such-page", 404);

  // The scan would notice a fault.
  await page.locator("h1").evaluate(({ style }) => style.setProperty("color", "#222"));
  expect(await violationsOn(page)).toEqual([expect.stringMatching(/^color-contrast/)]);
});

test("the skip link, a dialog and the tablet's menu work by keyboard", async ({ page }) => {
  await portal.signInAs(page, "tester");
  await page.goto("/account");
  await expect(button(page, "Change password")).toBeEnabled();
  await page.keyboard.press("Tab");
  await expect(link(page, "Skip to the content")).toBeInViewport();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await expect(page.locator("main :focus")).toHaveCSS("outline-style", "solid");

  await button(page, "New token").press("Enter");
  await expect(page.getByLabel("Days until it expires")).toBeVisible();
  for (let presses = 0; presses < 7; presses++) {
    await page.keyboard.press("Tab");
    await expect(page.getByRole("dialog").locator(":focus")).toHaveCSS("outline-style", "solid");
  }
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(button(page, "New token")).toBeFocused();

  await page.setViewportSize(TABLET);
  await button(page, "Menu").press("Enter");
  await page.keyboard.press("Tab");
  await expect(link(page, "Home")).toBeFocused();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(link(page, "Home")).toBeHidden();
  await expect(button(page, "Menu")).toBeFocused();
});

test("a list searches, sorts and pages through its address", async ({ page }) => {
  const admin = await portal.restAs("admin");
  for (let n = 1; n <= 30; n++)
    await admin.post("/users", { email: `clerk-${n}@example.test`, roles: ["tester"] });
  await portal.signInAs(page, "admin");
  await link(page, "Users").click();
  const firstRow = page.getByRole("row").nth(1);
  await page.getByLabel("Search users").fill("CLERK");
  await expect(page.getByText("1 to 25 of 30")).toBeVisible();
  await link(page, "User").press("Enter");
  await expect(firstRow).toContainText("clerk-30@");
  await link(page, "Next").press("Enter");
  await expect(page).toHaveURL("/admin/users?search=CLERK&sort=-user&page=2");
  expect(await (await page.reload()).text()).not.toContain("clerk-30@");
  await expect(firstRow).toContainText("clerk-5@");
  await expect(page.getByRole("columnheader", { name: "User" })).toHaveAttribute("aria-sort", "descending");
  await link(page, "Users").click();
  await expect(page.getByLabel("Search users")).toHaveValue("");
});

test("the API reference is a page, which asks no other site for anything", async ({ page }) => {
  const hosts = new Set();
  page.on("request", (request) => hosts.add(new URL(request.url()).origin));
  await portal.signInAs(page, "leader");
  await page.goto("/account");
  await link(page, "API reference").click();
  await page.getByLabel("Search operations").fill("get /evaluations newest");
  await expect(page.locator("details")).toHaveCount(1);
  await page.locator("summary").press("Enter");
  await expect(page.locator("details")).toContainText(
    /Roles: evaluator, trainer.*limit.*Default: 25.*runs\[\]\.score/s,
  );
  await check(page, "/api-operation");
  expect([...hosts]).toEqual([portal.url]);
});
