import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import postgres from "postgres";
import { openPrivateServer } from "@/lib/platform/postgres/private-server";
import { expect, test, withPortal } from "./support/portal";

let tls;

/** The portal behind a reverse proxy that ends TLS, as a site runs it. */
const portal = withPortal(async () => {
  const request = "req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=localhost -days 1";
  const pem = execFileSync("openssl", request.split(" "), { stdio: "pipe" });
  tls = https.createServer({ key: pem, cert: pem }, (asked, answer) => {
    const headers = { ...asked.headers, "x-forwarded-proto": "https", "x-forwarded-for": "192.0.2.44" };
    const onward = http.request(portal.url + asked.url, { method: asked.method, headers }, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode, reply.headers)),
    );
    asked.pipe(onward.on("error", () => answer.destroy()));
  });
  await once(tls.listen(0, "127.0.0.1"), "listening");
  return {
    MILBENCH_PUBLIC_URL: `https://localhost:${tls.address().port}`,
    MILBENCH_TRUSTED_PROXIES: "127.0.0.1",
  };
});
test.use({ ignoreHTTPSErrors: true });
test.afterAll(() => tls.close().closeAllConnections());

test("behind TLS the cookie is bound to the host, and the log has the client's address", async ({ page }) => {
  const first = await portal.createFirstAccount(page);
  const cookie = (await page.context().cookies()).find(({ name }) => name.includes("milbench-session"));
  expect(cookie).toMatchObject({ name: expect.stringMatching(/^__Host-/), secure: true, httpOnly: true });
  expect(
    await page.evaluate(
      async () => (await fetch("/api/v1/account/session/activity", { method: "POST" })).status,
    ),
  ).toBe(200);
  const { records } = await (await portal.restFor(first.email)).get("/audit-log?text=session.sign-in");
  expect(records).toMatchObject([{ address: "192.0.2.44" }]);
});

test("every page sends the signed-out to sign in", async ({ request }) => {
  const pages = readdirSync("app/(portal)", { recursive: true }).filter((file) =>
    /(^|\/)page\.tsx$/.test(file),
  );
  expect(pages.length).toBeGreaterThan(10);
  for (const file of pages) {
    const path = `/${file.replace(/\/?page\.tsx$/, "").replace(/\[[^\]]+\]/g, randomUUID())}`;
    const response = await request.get(path, { maxRedirects: 0 });
    expect(response.headers().location, path).toMatch(/^\/sign-in/);
  }
  expect((await request.get("/api/v1/anything")).status()).toBe(401);
  expect(await (await request.get("/api/health")).json()).toEqual({ status: "ok" });
});

test("pages carry the usual headers, and a fresh nonce that alone lets scripts run", async ({
  request,
  browser,
}) => {
  const [one, two] = [
    (await request.get("/sign-in")).headers(),
    (await request.get("/no-such-page")).headers(),
  ];
  for (const headers of [one, two]) {
    expect(headers["content-security-policy"]).toMatch(
      /^default-src 'none'; script-src 'nonce-[^']+' 'strict-dynamic';.*frame-ancestors 'none'/,
    );
    expect(headers).toMatchObject({
      "x-content-type-options": "nosniff",
      "referrer-policy": "same-origin",
      "cache-control": expect.stringContaining("no-store"),
    });
  }
  expect(one["content-security-policy"]).not.toBe(two["content-security-policy"]);

  // Outside the fixture's own pages, since this one is meant to break the policy.
  const page = await browser.newPage();
  await page.goto(`${portal.url}/sign-in`);
  const violation = await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        document.body.insertAdjacentHTML("beforeend", '<img src="data:," onerror="document.title = 1">');
      }),
  );
  expect(violation).toBe("script-src-attr");
  await page.close();
});

test("an upload larger than Next.js would buffer arrives whole", async () => {
  const rest = await portal.restAs("evaluator");
  const size = 40 * 2 ** 20;
  expect(
    await (await rest.send("/files?name=large.bin", { method: "POST", body: Buffer.alloc(size) })).json(),
  ).toMatchObject({ size });
});

test("a stream's events arrive as they happen, and stop when its user signs out", async ({ page }) => {
  const user = await portal.signInAs(page, "evaluator");
  const database = await openPrivateServer(portal.home);
  const sql = postgres(database.url);
  // A job that was never queued stays live for as long as the test needs.
  const [job] =
    await sql`insert into jobs (kind, input, attended, created_by) values ('none', '{}', false, ${user.id}) returning id`;
  await sql.end();
  await database.release();

  await page.evaluate((id) => {
    const events = new EventSource(`/api/v1/jobs/${id}/events`);
    for (const name of ["message", "error"]) {
      events.addEventListener(name, ({ data }) => {
        if (data) document.body.dataset[name] = data;
      });
    }
  }, job.id);
  await expect(page.locator("body")).toHaveAttribute("data-message", /queued/);
  const otherTab = await page.context().newPage();
  await otherTab.goto(page.url());
  await otherTab.getByRole("button", { name: "Sign out" }).click();
  await expect(page.locator("body")).toHaveAttribute("data-error", /unauthenticated/, { timeout: 5000 });
});
