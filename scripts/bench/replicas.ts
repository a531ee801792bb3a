import { setTimeout as sleep } from "node:timers/promises";
import { startModelServer } from "@/e2e/servers/model-server";
import { scratchFolder } from "@/e2e/support/scratch";
import { type Site, startSite } from "@/scripts/faults/site";
import { importBank } from "@/scripts/faults/workloads";
import type { Benchmark } from "./benchmark";

const WORKERS = 4;
const SLOTS = 8;
const LATENCY_MS = 250;
const QUESTIONS = 1600;

async function timeEvaluation(site: Site, model: string, limit?: number): Promise<number> {
  const began = performance.now();
  const { id } = await site.rest.post("/evaluations", {
    models: [model],
    tasks: ["sums"],
    concurrency: SLOTS,
    limit,
  });
  await site.finish(id);
  return (performance.now() - began) / 1000;
}

async function withReplicas<Result>(site: Site, count: number, work: (model: string) => Promise<Result>) {
  const name = `model-${crypto.randomUUID()}`;
  const servers = await Promise.all(
    Array.from({ length: count }, () => startModelServer({ models: [name], slots: SLOTS })),
  );
  try {
    const model = await site.addModel(
      name,
      servers.map(({ url }) => url),
    );
    // Writes the prompts, and loads the evaluation's code in the workers.
    await timeEvaluation(site, model);
    for (const server of servers) server.setLatency(LATENCY_MS);
    const result = await work(model);
    return { result, peak: Math.max(...servers.map(({ requests }) => requests.peak)) };
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }
}

/** One evaluation on slow servers, from its request to its stored score, with four worker processes. */
export const replicas: Benchmark = async () => {
  const site = await startSite(scratchFolder(), scratchFolder(), WORKERS - 1);
  try {
    await site.finish(await importBank(site, "sums", QUESTIONS));
    const four = await withReplicas(site, 4, (model) => timeEvaluation(site, model));
    const one = await withReplicas(site, 1, (model) => timeEvaluation(site, model));
    const crowded = await withReplicas(site, 1, async (model) => {
      const large = await site.rest.post("/evaluations", {
        models: [model],
        tasks: ["sums"],
        concurrency: SLOTS,
      });
      await sleep(5000);
      const seconds = await timeEvaluation(site, model, 40);
      await site.rest.post(`/evaluations/${large.id}/cancel`, {});
      return seconds;
    });
    const ratio = one.result / four.result;
    const peak = Math.max(one.peak, four.peak, crowded.peak);
    return [
      { what: "One replica", measured: `${one.result.toFixed(1)} s` },
      { what: "Four replicas", measured: `${four.result.toFixed(1)} s` },
      { what: "Throughput of four over one", measured: ratio.toFixed(2), target: "3.6", met: ratio >= 3.6 },
      {
        what: "40 questions beside a large run",
        measured: `${crowded.result.toFixed(1)} s`,
        target: "10 s",
        met: crowded.result <= 10,
      },
      {
        what: "Most requests at once on a server",
        measured: String(peak),
        target: String(SLOTS),
        met: peak <= SLOTS,
      },
    ];
  } finally {
    await site.stop();
  }
};
