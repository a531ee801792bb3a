import { existsSync, readFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { builtProduct, LAUNCHER } from "./built-product";

/** Public benchmark data, where it has been put beside the checkout. */
export const PUBLIC_DATA = existsSync("../shared/data") ? path.resolve("../shared/data") : undefined;

export const readLines = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The built command line for one test, with its own private PostgreSQL. */
export function commandLine({ launcher = LAUNCHER, ...how } = {}) {
  const launch = (args) => [process.execPath, launcher, ...args];
  const product = builtProduct({ launch, cwd: os.tmpdir(), ...how });
  const pidFile = path.join(product.home, "postgres/data/postmaster.pid");
  const postgresPid = () =>
    existsSync(pidFile) ? Number.parseInt(readFileSync(pidFile, "utf8"), 10) : undefined;

  onTestFinished(async () => {
    await product.stop();
    if (postgresPid()) process.kill(postgresPid(), "SIGQUIT");
    await product.close();
  });

  /** An API token of a new user with these roles. */
  const tokenFor = async (...roles) => (await product.addUser(roles)).token;
  return { ...product, tokenFor, postgresPid };
}
