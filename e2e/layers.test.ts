import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";

/** Lints one planted file with the project's rules, in a folder of its own. */
function lint(file, imported) {
  const folder = mkdtempSync(path.join(os.tmpdir(), "milbench-layers-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of ["biome.json", ".gitignore"]) copyFileSync(name, path.join(folder, name));
  mkdirSync(path.join(folder, path.dirname(file)), { recursive: true });
  writeFileSync(
    path.join(folder, file),
    `import { thing } from "${imported}";\n\nexport const planted = thing;\n`,
  );
  return spawnSync(path.resolve("node_modules/.bin/biome"), ["check", file], {
    cwd: folder,
    encoding: "utf8",
  });
}

test.each([
  ["lib/core/stats/planted.ts", "@/lib/platform/log"],
  ["lib/core/stats/planted.ts", "node:fs"],
  ["lib/core/stats/planted.ts", "../../platform/log"],
  ["db/planted.ts", "@/lib/platform/log"],
  ["lib/platform/planted.ts", "@/lib/adapters/hub"],
  ["lib/adapters/hub/planted.ts", "@/lib/features/tasks"],
  ["lib/features/tasks/planted.ts", "@/lib/features/datasets/access"],
  ["lib/features/tasks/planted.ts", "../datasets/access"],
  ["lib/features/tasks/planted.ts", "next/headers"],
  ["components/ui/planted.ts", "@/lib/features/tasks"],
  ["app/planted.ts", "@/db/client"],
])("the lint step fails when %s imports %s", (file, imported) => {
  const { status, stderr } = lint(file, imported);
  expect([status, stderr]).toEqual([1, expect.stringContaining("noRestrictedImports")]);
});

test.each([
  ["lib/features/tasks/planted.ts", "@/lib/features/datasets"],
  ["components/ui/planted.ts", "@/lib/features/tasks/schemas"],
])("it passes when %s imports %s", (file, imported) => {
  expect(lint(file, imported).status).toBe(0);
});
