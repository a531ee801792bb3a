// Usage: npx tsx e2e/releases/make.ts FOLDER_OF_A_BUILT_RELEASE
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright";
import { startIdentityProvider } from "@/e2e/servers/identity-provider";
import { startModelServer } from "@/e2e/servers/model-server";
import { builtProduct } from "@/e2e/support/built-product";
import { freePort } from "@/e2e/support/free-port";
import { PASSWORD } from "@/e2e/support/portal";
import { restClient } from "@/e2e/support/rest-client";
import { openPrivateServer } from "@/lib/platform/postgres/private-server";
import { fill, MODEL_SERVER } from "./fill";
import { bodyOf, FIXTURES, STAND_INS } from "./recording";

const EMAIL = "staff@example.test";
const launcher = path.resolve(process.argv[2], "scripts/milbench.mjs");
const PORT = String(await freePort());
const url = `http://localhost:${PORT}`;
const release = builtProduct({ launch: (args) => [process.execPath, launcher, ...args], env: { PORT } });
const { home } = release;

async function setPassword(link) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH ?? "/usr/bin/chromium" });
  const page = await browser.newPage();
  await page.goto(link, { waitUntil: "networkidle" });
  for (const field of await page.locator("input[type=password]").all()) await field.fill(PASSWORD);
  await page.locator("button[type=submit]").click();
  await page.waitForURL(`${url}/`).finally(() => browser.close());
}

const database = await openPrivateServer(home);
const [server, provider] = await Promise.all([startModelServer(MODEL_SERVER), startIdentityProvider(url)]);
try {
  await release.serve();
  const { link, token } = await release.addUser(["admin", "evaluator", "trainer", "tester"], EMAIL);
  await setPassword(link);
  await release.cli("user", "add", "leader@example.test", "--role", "leader");
  const rest = restClient(url, token);
  const { routes, unfinished } = await fill(rest, { server, issuer: provider.issuer });
  const reads = {};
  for (const route of routes) reads[route] = await bodyOf(await rest.send(route));
  await release.stop();

  const portable = (text) =>
    text
      .replaceAll(new URL(server.url).host, STAND_INS.server)
      .replaceAll(new URL(provider.issuer).host, STAND_INS.provider)
      .replaceAll(url, STAND_INS.portal);
  const flags = ["--inserts", "--no-owner", "--no-privileges", database.url];
  // Lines that begin with a backslash are for psql, and the settings differ between PostgreSQL's versions.
  const dump = execFileSync("pg_dump", flags, { encoding: "utf8" }).replace(/^(\\\w|SET |--).*\n/gm, "");
  const secret = fs.readFileSync(path.join(home, "secret"), "utf8");
  const facts = { madeAt: new Date(), secret, email: EMAIL, password: PASSWORD, token, unfinished, reads };
  const folder = path.join(FIXTURES, await release.cli("--version"));
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "database.sql.gz"), gzipSync(portable(dump)));
  fs.writeFileSync(path.join(folder, "recorded.json.gz"), gzipSync(portable(JSON.stringify(facts))));
} finally {
  await Promise.all([release.stop(), server.close(), provider.close()]);
  await database.release();
  await release.close();
}
