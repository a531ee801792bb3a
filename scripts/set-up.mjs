// Runs before anything is installed, so it is plain JavaScript on Node's own modules.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

const root = path.dirname(import.meta.dirname);
const BUILD_INPUTS = [
  ...["app", "components", "db", "lib", "public", "scripts"],
  ...[
    "next.config.ts",
    "package-lock.json",
    "instrumentation.ts",
    "postcss.config.mjs",
    "proxy.ts",
    "tsconfig.json",
  ],
];

/**
 * Runs npm, and ends this process if it fails.
 * @param {string[]} args
 * @param {1 | 2} output where its own output goes: stdout or stderr
 */
export function npm(args, output = 1) {
  const { status } = spawnSync("npm", args, { cwd: root, stdio: ["ignore", output, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string[]} inputs files and folders */
function fingerprint(inputs) {
  const hash = createHash("sha256");
  for (const input of inputs.map((name) => path.join(root, name)).filter(fs.existsSync)) {
    const inside = fs.statSync(input).isDirectory() ? fs.readdirSync(input, { recursive: true }) : [""];
    for (const file of inside.map((name) => path.join(input, String(name))).sort()) {
      if (file.endsWith(".test.ts") || !fs.statSync(file).isFile()) continue;
      hash.update(path.relative(root, file)).update(fs.readFileSync(file));
    }
  }
  return hash.digest("hex");
}

/** @param {{ stamp: string, inputs: string[], notice: string, command: string[] }} step */
function unlessCurrent({ stamp, inputs, notice, command }) {
  const file = path.join(root, stamp);
  const now = fingerprint(inputs);
  if (fs.existsSync(file) && fs.readFileSync(file, "utf8") === now) return;
  console.error(notice);
  npm(command, 2);
  fs.writeFileSync(file, now);
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 20)) {
  console.error(`MilBench needs Node 20.20 or later; this is ${process.versions.node}.`);
  process.exit(1);
}

// As the `prepare` script of `npm install`, the packages are there already.
if (!["install", "ci"].includes(process.env.npm_command ?? "")) {
  unlessCurrent({
    stamp: "node_modules/.milbench-stamp",
    inputs: ["package-lock.json"],
    notice: "Installing packages…",
    command: ["ci", "--include=dev", "--include=optional", "--ignore-scripts", "--loglevel=error"],
  });
}
unlessCurrent({
  stamp: "dist/.stamp",
  inputs: BUILD_INPUTS,
  notice: "Building MilBench…",
  command: ["run", "--silent", "build"],
});
