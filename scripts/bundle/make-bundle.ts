import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { filesIn } from "@/lib/platform/disk";
import manifest from "@/package.json";
import { carryModels } from "./carry-models";
import { carryTasks } from "./carry-tasks";
import { copyNode, copyProgram } from "./copy-program";
import { thirdPartyNotices } from "./notices";

export const BUNDLE_NAME = `milbench-${manifest.version}-${process.platform}-${process.arch}`;

interface Contents {
  tasks: string[];
  models: string[];
  embedder: boolean;
}

async function checksumLine(folder: string, name: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of fs.createReadStream(path.join(folder, name))) hash.update(chunk);
  return `${hash.digest("hex")}  ${name}\n`;
}

/** Adds the installer, and the checksums that it checks. */
export async function seal(folder: string): Promise<void> {
  fs.copyFileSync("scripts/bundle/install.sh", path.join(folder, "install"));
  fs.cpSync("scripts/bundle/milbench.sh", path.join(folder, "bin", "milbench"));
  let sums = "";
  for (const name of (await filesIn(folder)).sort()) sums += await checksumLine(folder, name);
  fs.writeFileSync(path.join(folder, "SHA256SUMS"), sums);
}

export async function makeBundle(out: string, { tasks, models, embedder }: Contents): Promise<void> {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "milbench-bundle-"));
  const folder = path.join(scratch, BUNDLE_NAME);
  const program = path.join(folder, "program");
  const carried = path.join(program, "carried");
  const partial = path.resolve(`${out}.partial`);
  try {
    // A file that cannot be written is found before anything is downloaded.
    fs.writeFileSync(partial, "");
    const credits = [
      ...(await carryTasks(tasks, carried)),
      ...(await carryModels(models, embedder, carried)),
    ];
    console.error("Copying the program…");
    copyProgram(program);
    copyNode(program);
    fs.writeFileSync(path.join(program, "THIRD-PARTY.txt"), thirdPartyNotices(credits));
    await seal(folder);
    execFileSync("tar", ["-cf", partial, "-C", scratch, BUNDLE_NAME]);
    fs.renameSync(partial, out);
    fs.writeFileSync(`${out}.sha256`, await checksumLine(path.dirname(out), path.basename(out)));
  } finally {
    for (const made of [scratch, partial]) fs.rmSync(made, { recursive: true, force: true });
  }
}
