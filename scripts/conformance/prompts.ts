import path from "node:path";
import { startModelServer } from "@/e2e/servers/model-server";
import { layOut } from "./benchmarks";
import { pairRows, samePrompt } from "./compare";
import { report, type Setting, variantsOf } from "./setting";

/** Compares every context and continuation that `milbench eval` records with the harness's own. */
export async function checkPrompts({ harness, milbench, data, work, benchmarks }: Setting): Promise<boolean> {
  const folder = path.join(work, "rows-all");
  layOut(folder, { data, harnessTasks: harness.tasksFolder });
  const server = await startModelServer({ contextLength: 1_000_000 });
  const passes: boolean[] = [];
  try {
    for (const benchmark of benchmarks) {
      for (const shots of benchmark.shots) {
        const { rows } = harness.run({ folder: path.join(folder, "tasks"), task: benchmark.name, shots });
        for (const { label, flags } of variantsOf(benchmark, folder, shots)) {
          const { samples } = await milbench.evaluate([
            "--url",
            server.url,
            "--model",
            server.model,
            ...flags,
          ]);
          const differing = pairRows(rows, samples).filter((pair) => !samePrompt(pair));
          const named = differing.slice(0, 5).map(({ ours }) => `${ours.task} row ${ours.index} differs`);
          const line = `${label}: ${rows.length - differing.length} of ${rows.length} prompts identical`;
          passes.push(report(differing.length === 0, line, named));
        }
      }
    }
  } finally {
    await server.close();
  }
  return passes.every(Boolean);
}
