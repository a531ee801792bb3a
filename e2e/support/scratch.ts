import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";

// Vitest kills its workers, so their exit handlers never run: its set-up names a folder, and removes that.
let root = process.env.MILBENCH_TEST_SCRATCH;

/** A new folder that is gone when the test run is. */
export function scratchFolder(): string {
  if (!root) {
    const own = mkdtempSync(path.join(os.tmpdir(), "milbench-files-"));
    process.once("exit", () => rmSync(own, { recursive: true, force: true }));
    root = own;
  }
  return mkdtempSync(path.join(root, "files-"));
}
