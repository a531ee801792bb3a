import fs from "node:fs";
import path from "node:path";
import { startModelServer } from "@/e2e/servers/model-server";
import { writeAndPass } from "@/e2e/servers/pair-writer";
import type { Site } from "./site";

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

/** A job that is run again and again. */
export interface Workload {
  name: "evaluation" | "generation" | "import";
  jobKind: string;
  servers: ModelServer[];
  start(): Promise<string>;
  /** All that a finished job stored, without what differs by nature, such as ids and times. */
  resultOf(id: string): Promise<{ lines: string[]; [fact: string]: unknown }>;
  /** Grows with each piece of work that is stored. */
  stored(): Promise<number>;
}

const QUESTIONS = 400;
const SECTIONS = 120;
const IMPORTED_ROWS = 1500;

const linesOf = (text: string) => text.split("\n").filter(Boolean);
const sortedLines = (text: string) => linesOf(text).sort();
const newName = (kind: string) => `${kind}-${crypto.randomUUID().slice(0, 8)}`;

/** Imports a question bank, which gets a task of the same name. */
export function importBank(site: Site, name: string, size: number): Promise<string> {
  const rows = Array.from(
    { length: size },
    (_, n) => `What is ${n} plus 1?,${n + 1},${n + 2},${n + 3},${n + 4},A\n`,
  );
  const csv = `Question,A,B,C,D,Answer\n${rows.join("")}`;
  return site.rest.startImport("/imports", "bank.csv", csv, { name, public: true });
}

async function replicas(site: Site, name: string, options: Parameters<typeof startModelServer>[0]) {
  const servers = await Promise.all([0, 1].map(() => startModelServer({ ...options, models: [name] })));
  return {
    servers,
    model: await site.addModel(
      name,
      servers.map(({ url }) => url),
    ),
  };
}

export async function evaluation(site: Site): Promise<Workload> {
  const { servers, model } = await replicas(site, "examinee", {});
  await site.finish(await importBank(site, "sums", QUESTIONS));
  type Result = Record<"metric" | "method" | "value" | "n", unknown>;
  type Evaluation = {
    status: string;
    progress: { done: number };
    runs: { id: number; done: number }[];
    results: Result[];
  };
  return {
    ...{ name: "evaluation", jobKind: "evaluate", servers },
    start: async () =>
      (await site.rest.post("/evaluations", { models: [model], tasks: ["sums"], concurrency: 4 })).id,
    async resultOf(id) {
      const { status, progress, runs, results } = await site.rest.get<Evaluation>(`/evaluations/${id}`);
      const lines = sortedLines(await site.rest.text(`/runs/${runs[0]?.id}/export`));
      const scores = results.map(({ metric, method, value, n }) => ({ metric, method, value, n }));
      return { status, counts: [progress.done, ...runs.map(({ done }) => done)], scores, lines };
    },
    stored: async () => Number((await site.sql`select sum(done) from runs`)[0]?.sum),
  };
}

export async function generation(site: Site): Promise<Workload> {
  const { servers, model } = await replicas(site, "author", {
    dialect: "llama.cpp",
    slots: 4,
    reply: writeAndPass,
  });
  const section = (n: number) =>
    `# Section ${n}\n\n${Array.from({ length: 30 }, (_, rule) => `Rule ${n}x${rule} says that the armorer inspects rifle ${n * rule} before issue.`).join(" ")}`;
  const manual = path.join(site.folder, "manual.md");
  fs.writeFileSync(manual, Array.from({ length: SECTIONS }, (_, n) => section(n)).join("\n\n"));
  await site.cli("corpus", "add", manual, "--name", "manual");
  const request = { corpus: "manual", generator: model, categories: ["summarization"] };
  return {
    ...{ name: "generation", jobKind: "synthesize", servers },
    start: async () => (await site.rest.post("/syntheses", { ...request, name: newName("pairs") })).id,
    async resultOf(id) {
      const { tally, progress } = await site.rest.get<{ tally: unknown; progress: { done: number } }>(
        `/syntheses/${id}`,
      );
      return {
        tally,
        done: progress.done,
        lines: sortedLines(await site.rest.text(`/syntheses/${id}/export`)),
      };
    },
    stored: async () => Number((await site.sql`select count(*) from synthetic_pairs`)[0]?.count),
  };
}

export const importing = (site: Site): Workload => ({
  ...{ name: "import", jobKind: "import", servers: [] },
  start: () => importBank(site, newName("bank"), IMPORTED_ROWS),
  async resultOf(jobId) {
    const { id, rows } = await site.rest.get<{ id: string; rows: number }>(`/imports/${jobId}`);
    const versions = (await site.sql`select number from dataset_versions where dataset_id = ${id}`).length;
    return { rows, versions, lines: linesOf(await site.rest.text(`/datasets/${id}/export`)) };
  },
  stored: async () => Number((await site.sql`select count(*) from dataset_versions`)[0]?.count),
});
