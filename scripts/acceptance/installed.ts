import fs from "node:fs";
import path from "node:path";
import { expect } from "playwright/test";
import { builtProduct } from "@/e2e/support/built-product";
import { jsonLines } from "@/e2e/support/exam";
import { freePort } from "@/e2e/support/free-port";
import { restClient } from "@/e2e/support/rest-client";
import { topicalExam } from "@/e2e/support/topical-exam";

export const BUILT_IN_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

export async function step(title, work) {
  const began = performance.now();
  const result = await work();
  console.log(`ok  ${title} (${((performance.now() - began) / 1000).toFixed(1)} s)`);
  return result;
}

/** Drives an installed `milbench`. `launch` gives the whole command line for some arguments. */
export async function installed(launch, { env, ...how }) {
  const PORT = String(await freePort());
  const url = `http://localhost:${PORT}`;
  // The data folder is the one that `env` leads to, and signals must reach what `launch` wraps.
  const settings = { MILBENCH_HOME: undefined, ...env, PORT };
  const product = builtProduct({
    ...how,
    launch,
    home: how.cwd,
    inherited: {},
    env: settings,
    detached: true,
  });

  const portal = {
    ...product,
    url,
    json: async (...args) => JSON.parse(await portal.cli(...args, "--json")),
    write(name, content) {
      fs.writeFileSync(path.join(portal.home, name), content);
      return path.join(portal.home, name);
    },
    restAs: async (...roles) => restClient(url, (await product.addUser(roles)).token),
    async importAndCurate() {
      await portal.cli(
        "dataset",
        "import",
        portal.write("exam.jsonl", jsonLines(topicalExam(150))),
        "--name",
        "exam",
      );
      await portal.cli("curate", "exam", "--text", "question", "--size", "30", "--name", "exam-30");
      const rows = (await portal.cli("dataset", "export", "exam-30"))
        .split("\n")
        .map((row) => JSON.parse(row));
      expect(rows).toHaveLength(30);
      expect(new Set(rows.map(({ topic }) => topic)).size).toBeGreaterThan(1);
    },
    async evaluateLocally(task) {
      const { results } = await portal.json(
        "eval",
        "--local",
        BUILT_IN_MODEL,
        "--task",
        task,
        "--limit",
        "3",
      );
      expect(results[0]).toMatchObject({ task, n: 3 });
    },
  };
  return portal;
}
