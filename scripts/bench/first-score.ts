import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright";
import { freePort } from "@/e2e/support/free-port";
import { scratchFolder } from "@/e2e/support/scratch";
import { programPath } from "@/lib/platform/program";
import { findChromium } from "@/playwright.config";
import type { Benchmark } from "./benchmark";

const TARGET_SECONDS = 600;

/** Runs `npm start`, and then `work` with the link that it prints. */
async function whileStarted(
  checkout: string,
  env: NodeJS.ProcessEnv,
  printed: RegExp,
  work: (link: string) => Promise<void>,
) {
  const npm = spawn("npm", ["start"], { cwd: checkout, env, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(npm, "exit");
  try {
    for await (const line of createInterface(npm.stdout)) {
      const link = line.match(printed)?.[1];
      if (link) return await work(link);
    }
    throw new Error("npm start ended before it printed its address.");
  } finally {
    npm.kill("SIGINT");
    await ended;
  }
}

async function tryItNow(link: string): Promise<void> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(TARGET_SECONDS * 1000);
    await page.goto(link);
    await page.getByLabel("Name").fill("Benchmark");
    await page.getByLabel("Email").fill("benchmark@example.test");
    await page.getByLabel("Password").fill(crypto.randomUUID());
    await page.getByRole("button", { name: "Create account" }).click();
    await page.getByRole("button", { name: "Try SmolLM2-135M-Instruct" }).click();
    await page.getByText("Completed", { exact: true }).waitFor();
    await page.getByRole("link", { name: /^Audit SmolLM2/ }).click();
    await page.getByRole("article").first().waitFor();
  } finally {
    await browser.close();
  }
}

/** What a new user does: clone, `npm start`, make the first account, "Try it now", open the audit. */
export const firstScore: Benchmark = async () => {
  const folder = scratchFolder();
  const checkout = path.join(folder, "milbench");
  const env = {
    ...process.env,
    MILBENCH_HOME: scratchFolder(),
    PORT: String(await freePort()),
    npm_config_cache: path.join(folder, "npm-cache"),
  };
  let since = performance.now();
  const elapsed = () => (performance.now() - since) / 1000;
  const seconds = { started: 0, audited: 0, restarted: 0 };

  execFileSync("git", ["clone", "--quiet", programPath(), checkout]);
  await whileStarted(checkout, env, /^ +(http:\S+)/, async (link) => {
    seconds.started = elapsed();
    await tryItNow(link);
    seconds.audited = elapsed();
  });
  since = performance.now();
  await whileStarted(checkout, env, /running at (http:\S+)/, async () => {
    seconds.restarted = elapsed();
  });
  const audited = { target: `${TARGET_SECONDS} s`, met: seconds.audited < TARGET_SECONDS };
  return [
    { what: "Clone to running portal", measured: `${seconds.started.toFixed(0)} s` },
    { what: "Clone to first audited score", measured: `${seconds.audited.toFixed(0)} s`, ...audited },
    { what: "Second start", measured: `${seconds.restarted.toFixed(1)} s` },
  ];
};
