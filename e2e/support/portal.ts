import { test as base, expect } from "playwright/test";
import { startPortal } from "./portal-process";
import { restClient } from "./rest-client";

export { expect };

export const PASSWORD = "maple orbit canvas thunder";

/** Each test fails on any Content-Security-Policy violation or uncaught error in its pages. */
export const test = base.extend({
  context: async ({ context }, use) => {
    const problems = watchForProblems(context);
    await use(context);
    expect(problems).toEqual([]);
  },
  /** Opens another browser, with cookies of its own, for a second user. */
  newPage: async ({ browser }, use) => {
    const opened = [];
    await use(async () => {
      const context = await browser.newContext();
      opened.push({ context, problems: watchForProblems(context) });
      return context.newPage();
    });
    for (const { context } of opened) await context.close();
    expect(opened.flatMap(({ problems }) => problems)).toEqual([]);
  },
});

function watchForProblems(context) {
  const problems = [];
  context.on("weberror", (error) => problems.push(`${error.page()?.url()}: ${error.error().message}`));
  context.on("console", (message) => {
    if (/Content.Security.Policy/i.test(message.text()))
      problems.push(`${message.page()?.url()}: ${message.text()}`);
  });
  return problems;
}

/**
 * Gives the calling spec file an installation of its own, whose tests run in order, with addresses such
 * as "/models" leading to it. `settings` gives further environment variables, and may be async.
 */
export function withPortal(settings = () => ({})) {
  let added = 0;
  let administrator;

  const portal = {
    /** Set before the first test, with all else that `startPortal` gives. */
    url: "",

    /** Gives `{id, email, link}`. Nobody can sign in yet, so the first-start link still works. */
    async addUser(...roles) {
      administrator ??= portal
        .addHostUser(["admin"], "set-up@example.test")
        .then(({ token }) => restClient(portal.url, token));
      const { user, link } = await (await administrator).post("/users", {
        email: `${roles[0]}-${++added}@example.test`,
        roles,
      });
      return { ...user, link };
    },

    restFor: async (email) => restClient(portal.url, await portal.cli("token", "create", email)),

    /** A REST client for a new user with these roles. */
    restAs: async (...roles) => portal.restFor((await portal.addUser(...roles)).email),

    /** Signs the page in as a new user with these roles, and leaves it on the home page. */
    async signInAs(page, ...roles) {
      const user = await portal.addUser(...roles);
      await page.goto(user.link);
      await portal.setPassword(page);
      return user;
    },

    /** On the page of a one-time link. */
    setPassword: (page) => submitPassword(page, "Set password"),

    /** Signs in again as a user from `signInAs` or `createFirstAccount`. */
    async signIn(page, { email }) {
      // An open page would notice the lost session, and go to sign in by itself.
      await page.goto("about:blank");
      await page.context().clearCookies();
      await page.goto("/sign-in");
      await page.getByLabel("Email").fill(email);
      await submitPassword(page, "Sign in");
    },

    /** Follows the first-start link, which works until any administrator has a password. */
    async createFirstAccount(page, { email = "first@example.test", name = "First administrator" } = {}) {
      await page.goto(portal.firstLink);
      await page.getByLabel("Name").fill(name);
      await page.getByLabel("Email").fill(email);
      await submitPassword(page, "Create account");
      return { email, name };
    },
  };

  async function submitPassword(page, button) {
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: button }).click();
    await page.waitForURL((url) => url.pathname === "/");
  }

  test.describe.configure({ mode: "serial" });
  test.beforeAll(async () => {
    Object.assign(portal, await startPortal(await settings()));
  });
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  test.use({ baseURL: async ({}, use) => use(portal.url) });
  test.afterEach(async () => {
    if (test.info().status !== test.info().expectedStatus) console.error(portal.log().slice(-4000));
  });
  test.afterAll(() => portal.stop?.());
  return portal;
}
