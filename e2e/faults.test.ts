import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { runFaults } from "@/scripts/faults/suite";

test("after one fault of each kind, work has gone on by itself and every result is the undisturbed one", async (context) => {
  const { struck, compared, skipped, folder } = await runFaults({ count: 9, seed: 1 });
  expect(new Set(struck.map(({ fault }) => fault)).size).toBe(skipped ? 8 : 9);
  expect(struck.filter(({ recoverySeconds }) => recoverySeconds > 30)).toEqual([]);
  expect(compared.flatMap(({ differences }) => differences)).toEqual([]);
  for (const { jobs, rows } of compared) expect(jobs * rows).toBeGreaterThan(50);
  rmSync(folder, { recursive: true });
  if (skipped) context.skip(`The other faults passed. ${skipped}`);
}, 300_000);
