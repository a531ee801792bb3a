import { mkdtempSync, rmSync } from "node:fs";
import path from "node:path";
import { newFolder } from "./built-product";

// Vitest kills its workers, so their exit handlers never run: its set-up names a folder, and removes that.
let root = process.env.MILBENCH_TEST_SCRATCH;

/** A new folder that is gone when the test run or benchmark is. */
export function scratchFolder(): string {
  if (!root) {
    const own = newFolder("files");
    process.once("exit", () => rmSync(own, { recursive: true, force: true }));
    root = own;
  }
  return mkdtempSync(path.join(root, "files-"));
}
