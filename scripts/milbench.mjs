#!/usr/bin/env node
import { existsSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

process.env.MILBENCH_PROGRAM = path.dirname(import.meta.dirname);
const entry = path.join(process.env.MILBENCH_PROGRAM, "dist", "cli.js");
if (!existsSync(entry)) {
  console.error("MilBench is not built yet. Run `npm start` once, or `npm install`.");
  process.exit(1);
}
await import(pathToFileURL(entry).href);
