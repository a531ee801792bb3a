import { readFileSync } from "node:fs";
import { expect, PASSWORD, test, withPortal } from "./support/portal";
import { restClient } from "./support/rest-client";

const portal = withPortal();
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const links = (page) => page.getByRole("navigation", { name: "Main" }).getByRole("link");
let first;

async function tryPassword(page, email, password) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await Promise.all([
    page.waitForResponse((response) => response.request().method() === "POST"),
    button(page, "Sign in").click(),
  ]);
}

test("the first-start link makes one account, which holds every role", async ({ page, newPage }) => {
  await page.goto(portal.firstLink);
  await page.getByLabel("Email").fill("first@example.test");
  await page.getByLabel("Password").fill("too short");
  await button(page, "Create account").click();
  await expect(page.getByText("Use at least 15 characters; this has 9.")).toBeVisible();
  await expect(page.getByLabel("Email")).toHaveValue("first@example.test");

  first = await portal.createFirstAccount(page);
  expect(JSON.parse(await portal.cli("user", "list", "--json"))).toMatchObject([
    { email: first.email, roles: ["leader", "tester", "evaluator", "trainer", "admin"] },
  ]);
  const cookie = (await page.context().cookies()).find(({ name }) => name.startsWith("milbench-session"));
  expect(cookie).toMatchObject({ httpOnly: true, sameSite: "Lax", expires: -1 });

  const stranger = await newPage();
  await stranger.goto(portal.firstLink);
  await expect(stranger.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
});

for (const [role, entries, barred] of [
  ["leader", ["Home", "Leaderboard"], "/evaluations"],
  ["tester", ["Home", "Chat", "Models"], "/leaderboard"],
  [
    "evaluator",
    [
      "Home",
      "Leaderboard",
      "Evaluations",
      "Compare",
      "Chat",
      "Models",
      "Servers",
      "Tasks",
      "Datasets",
      "Curation",
      "Storage",
    ],
    "/admin/users",
  ],
  [
    "trainer",
    [
      "Home",
      "Leaderboard",
      "Evaluations",
      "Compare",
      "Chat",
      "Models",
      "Tasks",
      "Corpora",
      "Synthetic Q&A",
      "Training sets",
      "Fine-tuning",
      "Serving",
      "Storage",
    ],
    "/datasets",
  ],
  [
    "admin",
    ["Home", "Models", "Servers", "Serving", "Users", "Clusters", "Settings", "Audit log", "Storage"],
    "/leaderboard",
  ],
]) {
  test(`the ${role} role opens its own pages, and is refused another's`, async ({ page }) => {
    await portal.signInAs(page, role);
    await expect(links(page)).toHaveText(entries);
    for (const href of await links(page).evaluateAll((all) => all.map((link) => link.href))) {
      expect((await page.goto(href)).status(), href).toBe(200);
    }
    expect((await page.goto(barred)).status()).toBe(403);
    await expect(page.getByRole("heading", { name: "You do not have access to this page" })).toBeVisible();
  });
}

test("signing in on 127.0.0.1 leads to the page asked for, and signing out voids the cookie", async ({
  page,
}) => {
  const wanted = `${portal.url.replace("localhost", "127.0.0.1")}/admin/audit-log?outcome=refused`;
  await page.goto(wanted);
  await tryPassword(page, first.email.toUpperCase(), PASSWORD);
  await expect(page).toHaveURL(wanted);
  const cookies = await page.context().cookies();
  await button(page, "Sign out").click();
  await expect(page.getByText("You have signed out.")).toBeVisible();
  await page.context().addCookies(cookies);
  await page.goto(wanted);
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});

test("an administrator invites, promotes, unlocks and disables, and the log shows it", async ({
  page,
  newPage,
}) => {
  const email = "invited@example.test";
  await portal.signIn(page, first);
  await page.goto("/admin/users");
  await button(page, "Invite user").click();
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Name").fill("<b>Bold</b>");
  await page.getByLabel("leader").check();
  await button(page, "Create link").click();
  const link = await page.getByLabel("One-time link").inputValue();
  await button(page, "Done").click();

  const invited = await newPage();
  await invited.goto(link);
  await invited.getByLabel("Password").fill(PASSWORD);
  await button(invited, "Set password").click();
  await expect(links(invited)).toHaveCount(2);

  const row = page.getByRole("row", { name: email });
  await expect(row).toContainText("<b>Bold</b>");
  await button(row, "Roles").click();
  await page.getByLabel("tester").check();
  await button(page, "Save roles").click();
  await expect(row).toContainText("tester");
  await invited.reload();
  await expect(links(invited)).toHaveCount(4);

  const guesser = await newPage();
  await guesser.goto("/sign-in");
  for (const guess of ["1", "2", "3", "4", "5", PASSWORD]) await tryPassword(guesser, email, guess);
  await expect(guesser.getByText("or the account is locked")).toBeVisible();
  await page.reload();
  await button(row, "Unlock").click();
  await expect(row).toContainText("Active");

  await button(row, "Disable").click();
  await button(page, "Disable account").click();
  await expect(row).toContainText("Disabled");
  await invited.reload();
  await expect(invited).toHaveURL(/sign-in/);

  await page.goto("/admin/audit-log");
  await page.getByLabel("Search").fill(`${email} user.`);
  await button(page, "Search").click();
  await expect(page.locator("tbody td:nth-child(3) span:first-child")).toHaveText(
    ["disable", "unlock", "lock", "set-roles", "set-password", "invite"].map((verb) => `user.${verb}`),
  );
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Export CSV" }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toContain(`${first.email},127.0.0.1,user.disable`);
});

test("a user makes and revokes a token, and changes their password", async ({ page }) => {
  const user = await portal.signInAs(page, "leader", "tester");
  await page.goto("/account");
  await button(page, "New token").click();
  await page.getByLabel("Name").fill("Nightly");
  await page.getByLabel("tester").uncheck();
  await button(page, "Create token").click();
  const rest = restClient(portal.url, await page.getByLabel("Token", { exact: true }).inputValue());
  await button(page, "Done").click();
  expect(await rest.get("/account")).toMatchObject({ email: user.email, roles: ["leader"] });
  await page.getByLabel("Search tokens").fill("tester");
  await expect(page.getByText("No tokens match")).toBeVisible();
  await page.goto("/account?sort=-used");
  await expect(page.getByRole("columnheader", { name: "Last used" })).toHaveAttribute(
    "aria-sort",
    "descending",
  );
  await button(page, "Revoke").click();
  await button(page, "Revoke token").click();
  await expect(page.getByText("No tokens yet")).toBeVisible();
  expect((await rest.send("/account")).status).toBe(401);

  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill("quiet harbor lantern");
  await button(page, "Change password").click();
  await expect(page.getByText("Your password has changed")).toBeVisible();
});

test("a refusal after the session has ended keeps what was typed", async ({ page }) => {
  await portal.signIn(page, first);
  await page.goto("/admin/settings");
  await page.getByLabel("Consent notice").fill("A long text");
  await expect(button(page, "Save banner and notice")).toBeEnabled();
  await page.route("**/api/v1/account/session**", (route) => route.abort());
  await page.context().clearCookies();
  await button(page, "Save banner and notice").click();
  await expect(page.getByText("Sign in first")).toBeVisible();
  await expect(page.getByLabel("Consent notice")).toHaveValue("A long text");
});

test("an idle session is warned, can be extended, and leaves the page when it ends", async ({ page }) => {
  await page.clock.install();
  const user = await portal.signInAs(page, "leader");
  // The server's clock is tested with the sessions; here its answer is shortened.
  await page.route("**/api/v1/account/session", (route) =>
    route.fulfill({ json: { idleSeconds: 100, absoluteSeconds: 9000 } }),
  );
  // The page starts watching the clock only once its script has loaded.
  await expect(async () => {
    await page.clock.runFor(17_000);
    await expect(page.getByRole("timer")).toContainText(/Signing out in \d+ s/, { timeout: 1000 });
  }).toPass({ timeout: 20_000 });
  await page.unrouteAll({ behavior: "wait" });
  await button(page, "Stay signed in").click();
  await expect(page.getByRole("timer")).toBeHidden();

  await portal.cli("user", "disable", user.email);
  await page.clock.runFor(17_000);
  await expect(page.getByText("Your session has ended.")).toBeVisible();
});

test("the notice stands before sign-in, and the banner marks pages and prints", async ({ page, newPage }) => {
  await portal.signIn(page, first);
  await page.goto("/admin/settings");
  await page.getByLabel("Classification banner").fill("EXERCISE ONLY");
  await page.getByLabel("Consent notice").fill("Use of this system is monitored.");
  await button(page, "Save banner and notice").click();
  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("complementary", { name: "Classification" })).toHaveText("EXERCISE ONLY");

  const visitor = await newPage();
  await visitor.goto("/");
  await expect(visitor.getByText("Use of this system is monitored.")).toBeVisible();
  await expect(visitor.getByText("EXERCISE ONLY")).toHaveCount(2);
  await expect(visitor.getByLabel("Password")).toBeHidden();
  await button(visitor, "I accept").click();
  await tryPassword(visitor, first.email, PASSWORD);
  await expect(links(visitor).first()).toBeVisible();
});
