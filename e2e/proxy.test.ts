import { spawn } from "node:child_process";
import { createHash, X509Certificate } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright";
import { Agent, fetch } from "undici";
import { expect, onTestFinished, test, vi } from "vitest";
import { findChromium } from "@/playwright.config";
import { startModelServer } from "./servers/model-server";
import { commandLine } from "./support/command";
import { freePort } from "./support/free-port";
import { siteAuthority } from "./support/site-authority";

const NGINX = "/usr/sbin/nginx";
const CLIENT = "127.0.0.2";
const UPLOAD_BYTES = 12 * 2 ** 20;

/** Runs the shipped file with nothing changed but its ports and the certificate's folder. */
function startNginx(folder, port, portalPort) {
  const site = fs
    .readFileSync("docs/deploy/nginx.conf", "utf8")
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace(":3000", `:${portalPort}`)
    .replaceAll("/etc/ssl/milbench", folder);
  // Its worker cannot enter these when root starts it, so a body that is spooled to disk fails.
  const spools = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const whole = `daemon off; pid nginx.pid; events {} http { access_log off; ${spools.join(" ")}\n${site} }`;
  fs.writeFileSync(path.join(folder, "nginx.conf"), whole);
  const nginx = spawn(NGINX, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: "inherit" });
  const ended = once(nginx, "exit");
  onTestFinished(async () => void (nginx.kill() && (await ended)));
}

/** Reads a stream in the page, and gives what had arrived at each read. */
const readsOf = (page, route, last) =>
  page.evaluate(
    async ([route, last]) => {
      const reads = [];
      for await (const text of (await window.fetch(route)).body.pipeThrough(new TextDecoderStream())) {
        reads.push({ text, at: performance.now() });
        if (text.includes(last)) break;
      }
      return reads;
    },
    [`/api/v1${route}`, last],
  );

test.skipIf(!fs.existsSync(NGINX) && !process.env.CI)(
  "behind the shipped nginx file, sign-in, actions, uploads, addresses and streams all work over TLS",
  async () => {
    const { bundle } = siteAuthority();
    const folder = path.dirname(bundle);
    const port = await freePort();
    const url = `https://localhost:${port}`;
    const portal = await commandLine().serve({
      MILBENCH_PUBLIC_URL: url,
      MILBENCH_TRUSTED_PROXIES: "127.0.0.1",
    });
    startNginx(folder, port, portal.PORT);
    const reply = () => `${"word ".repeat(30)}finis`;
    const server = await startModelServer({ reply, tokenMs: 40, latencyMs: 60 });
    onTestFinished(server.close);

    const dispatcher = new Agent({ connect: { ca: fs.readFileSync(bundle) }, localAddress: CLIENT });
    onTestFinished(() => dispatcher.destroy());
    const direct = `https://127.0.0.1:${port}/api`;
    await vi.waitFor(
      async () => expect((await fetch(`${direct}/health`, { dispatcher })).status).toBe(200),
      20_000,
    );

    const { publicKey } = new X509Certificate(fs.readFileSync(path.join(folder, "server.crt")));
    const pin = createHash("sha256")
      .update(publicKey.export({ type: "spki", format: "der" }))
      .digest("base64");
    const args = [`--ignore-certificate-errors-spki-list=${pin}`, "--disable-background-networking"];
    const browser = await chromium.launch({ executablePath: findChromium(), args });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();

    // Each of these two forms is a server action.
    await page.goto((await portal.prints(/https:\S+\/welcome\/\S+/))[0]);
    await page.getByLabel("Name").fill("Administrator");
    for (const button of ["Create account", "Sign in"]) {
      await page.getByLabel("Email").fill("first@example.test");
      await page.getByLabel("Password").fill("maple orbit canvas thunder");
      await page.getByRole("button", { name: button }).click();
      await page.waitForURL(`${url}/`);
      if (button === "Sign in") break;
      // An open page would notice the lost session, and go to sign in by itself.
      await page.goto("about:blank");
      await page.context().clearCookies();
      await page.goto(`${url}/sign-in`);
    }
    const session = (await page.context().cookies()).find(({ name }) =>
      name.startsWith("__Host-milbench-session"),
    );
    expect(session).toMatchObject({ secure: true, httpOnly: true });

    async function call(route, body, type = "application/json") {
      const cookie = `${session.name}=${session.value}`;
      const headers = { cookie, origin: url, "content-type": type, "x-forwarded-for": "127.0.0.9" };
      const method = body ? "POST" : "GET";
      const sent = type === "application/json" ? JSON.stringify(body) : body;
      const response = await fetch(`${direct}/v1${route}`, { method, headers, body: sent, dispatcher });
      expect(response.ok, `${route}: ${response.status}`).toBe(true);
      return response.json();
    }
    const upload = await call(
      "/files?name=large.jsonl",
      Buffer.alloc(UPLOAD_BYTES, "a"),
      "application/octet-stream",
    );
    expect(upload.size).toBe(UPLOAD_BYTES);
    const { records } = await call("/audit-log?text=file.upload");
    expect(records).toMatchObject([{ address: CLIENT }]);

    const model = await call("/models/adopt", { url: server.url, model: server.model });
    const chat = await call("/conversations", { modelIds: [model.id] });
    const replying = readsOf(page, `/conversations/${chat.id}/events`, "finis");
    await call(`/conversations/${chat.id}/turns`, { text: "Speak." });
    const words = (await replying).filter(({ text }) => text.includes("word"));
    expect(words.length).toBeGreaterThan(3);
    expect(words.at(-1).at - words[0].at).toBeGreaterThan(400);

    const evaluation = await call("/evaluations", {
      models: [model.id],
      tasks: ["doctrine-sample"],
      concurrency: 1,
    });
    const progress = await readsOf(page, `/evaluations/${evaluation.id}/events`, '"status":"completed"');
    const running = progress.filter(
      ({ text }) => text.includes('"status":"running"') && !text.includes("completed"),
    );
    expect(running.length).toBeGreaterThan(0);
    expect(progress.at(-1).text).toContain('"status":"completed"');
  },
  120_000,
);
