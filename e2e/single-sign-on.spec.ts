import { CLIENT, startIdentityProvider } from "./servers/identity-provider";
import { expect, PASSWORD, test, withPortal } from "./support/portal";

const portal = withPortal();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const ANALYST = {
  sub: "1001",
  email: "analyst@example.test",
  name: "Analyst",
  groups: ["CN=Analysts,OU=Groups"],
};
const CARD = { sub: "1000", email: "card@example.test" };
let provider;
let first;
let rest;

test.beforeAll(async () => {
  provider = await startIdentityProvider(`${portal.url}/api/auth/callback/oidc`);
});
test.afterAll(() => provider.close());

async function arrive(page, claims, from = "/account") {
  provider.actAs(claims);
  await page.context().clearCookies();
  await page.goto(from);
  await button(page, "Continue with CAC/PIV").click();
}

test("an administrator sets up the provider, whose secret is never shown or sent elsewhere", async ({
  page,
}) => {
  first = await portal.createFirstAccount(page);
  rest = await portal.restFor(first.email);
  await page.goto("/admin/settings");
  await page.getByLabel("Issuer").fill(`${provider.issuer}/wrong`);
  await page.getByLabel("Client ID").fill(CLIENT.clientId);
  await page.getByLabel("Client secret").fill(CLIENT.clientSecret);
  await page.getByLabel("evaluator").fill(ANALYST.groups[0]);
  await button(page, "Save provider").click();
  await expect(page.getByText("No OpenID Connect configuration")).toBeVisible();
  await page.getByLabel("Issuer").fill(`${provider.issuer}/`);
  await button(page, "Save provider").click();
  await expect(page.getByText("The sign-in page offers this provider.")).toBeVisible();
  await expect(page.getByLabel("Client ID")).toHaveValue(CLIENT.clientId);
  await expect(page.getByLabel("Client secret")).toHaveValue("");

  const settings = await rest.get("/settings");
  const shown = JSON.stringify([settings, await rest.get("/audit-log"), await (await page.reload()).text()]);
  expect(shown).not.toMatch(/for\/tests|encryptedSecret/);
  const other = await startIdentityProvider(settings.callbackUrl);
  await expect(
    rest.put("/settings/provider", { ...settings.provider, issuer: other.issuer }),
  ).rejects.toThrow("Enter the client secret");
  await other.close();
});

test("a member of a mapped group signs in, and a new mapping applies at once", async ({ page }) => {
  await arrive(page, ANALYST);
  await expect(page.getByRole("main")).toContainText(/analyst@example.test.*evaluator/);
  const cookie = (await page.context().cookies()).find(({ name }) => name.startsWith("milbench-session"));
  expect(cookie).toMatchObject({ httpOnly: true, expires: -1 });

  await rest.put("/settings/provider", {
    ...(await rest.get("/settings")).provider,
    groups: [{ group: ANALYST.groups[0], roles: ["leader"] }],
  });
  expect((await page.goto("/evaluations")).status()).toBe(403);
});

test("others are told why they cannot come in", async ({ page }) => {
  await arrive(page, { sub: "2", email: "guest@example.test", groups: ["guests"] });
  await expect(page.getByText("None of your groups has a role here.")).toBeVisible();
  await arrive(page, { ...ANALYST, sub: "3", email: first.email });
  await expect(page.getByText("is not connected to this identity")).toBeVisible();
  await arrive(page, null);
  await expect(page.getByText("Signing in through the identity provider failed.")).toBeVisible();
  expect((await rest.get("/audit-log?text=session.sign-in&outcome=refused")).records).toHaveLength(3);
});

test("an administrator connects their identity and turns passwords off", async ({ page }) => {
  await portal.signIn(page, first);
  provider.actAs(CARD);
  await page.goto("/account");
  await button(page, "Connect CAC/PIV").click();
  await page.getByRole("dialog").getByLabel("Current password").fill(PASSWORD);
  await button(page, "Continue").click();
  await expect(page.getByText("Password, CAC/PIV")).toBeVisible();

  await page.goto("/admin/settings");
  await page.getByLabel("Allow passwords").uncheck();
  await button(page, "Save sign-in settings").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await button(page, "Sign out").click();
  await expect(button(page, "Continue with CAC/PIV")).toBeVisible();
  await expect(page.getByLabel("Password")).toBeHidden();
  await button(page, "Continue with CAC/PIV").click();
  await expect(page.getByRole("link", { name: "Audit log" }).first()).toBeVisible();
});

test("an invitation connects an identity that is in no group", async ({ page }) => {
  const link = await portal.cli("user", "add", "guest@example.test", "--role", "tester", "--role", "leader");
  await arrive(page, { sub: "2" }, link);
  await expect(page.getByRole("link", { name: /Account: guest@example.test/ })).toBeVisible();
});

test("when the provider is gone, the host lets an administrator back in", async ({ page }) => {
  await provider.close();
  await arrive(page, CARD);
  await expect(page.getByText("The identity provider does not answer.")).toBeVisible({ timeout: 60_000 });
  await page.goto(await portal.cli("user", "rescue", first.email, "--allow-passwords"));
  await page.getByLabel("Password").fill("quiet harbor lantern");
  await button(page, "Set password").click();
  await expect(page.getByRole("link", { name: "Audit log" }).first()).toBeVisible();
});
