import { spawnSync } from "node:child_process";
import { existsSync, renameSync, rmdirSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { deleteOrphanedScratch, makeScratchFolder } from "./scratch";

test("the folders of a process that has died are deleted, and those of a living one are kept", async () => {
  const [living, made] = await Promise.all([makeScratchFolder(), makeScratchFolder()]);
  writeFileSync(`${made}/bank.csv`, "a question");
  const orphaned = made.replace(`-${process.pid}-`, `-${spawnSync("true").pid}-`);
  renameSync(made, orphaned);
  await deleteOrphanedScratch();
  expect([existsSync(living), existsSync(orphaned)]).toEqual([true, false]);
  rmdirSync(living);
});
