import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { newFolder } from "@/e2e/support/built-product";
import { seededRandom } from "@/lib/core/stats/random";
import { DISK_FAULTS, mountSmallDisk, PROCESS_FAULTS, SERVER_FAULTS, type Strike } from "./faults";
import { type Site, startSite, until } from "./site";
import { evaluation, generation, importing, type Workload } from "./workloads";

const LATENCY_MS = 150;

export interface Struck {
  fault: string;
  during: Workload["name"];
  recoverySeconds: number;
}

export interface Plan {
  count: number;
  seed: number;
  onFault?(struck: Struck): void;
}

/** From the end of a fault until the portal answers, nothing hangs, every replica works and every job stores. */
async function timeRecovery(site: Site, workloads: Workload[]): Promise<number> {
  const began = performance.now();
  async function recover({ name, servers, stored }: Workload) {
    await until(`the ${name}'s hung requests`, () => servers.every(({ requests }) => requests.hanging === 0));
    const answered = servers.map(({ requests }) => requests.answered);
    await until(`the ${name}'s replicas`, () =>
      servers.every(({ requests }, at) => requests.answered !== answered[at]),
    );
    const [before] = await until("the database", async () => [await stored()] as const);
    await until(`the ${name} to go on`, async () => (await stored()) > before);
  }
  await until("the portal", site.isUp);
  await Promise.all(workloads.map(recover));
  return (performance.now() - began) / 1000;
}

async function strikeAll(site: Site, workloads: Workload[], faults: Record<string, Strike>, plan: Plan) {
  const random = seededRandom(plan.seed);
  const struck: Struck[] = [];
  let deck: [string, Strike][] = [];
  while (struck.length < plan.count) {
    // Every kind once before any comes again, so that a short run has them all.
    if (deck.length === 0) deck = Object.entries(faults);
    const [[fault, strike]] = deck.splice(Math.floor(random() * deck.length), 1) as [[string, Strike]];
    const open = workloads.filter(({ servers }) => servers.length > 0 || !(fault in SERVER_FAULTS));
    const during = open[Math.floor(random() * open.length)] as Workload;
    await sleep(200 * random());
    const running = () => site.sql`select from jobs where kind = ${during.jobKind} and status = 'running'`;
    await until(`an ${during.name} to run`, async () => (await running()).length > 0, 90, 10);
    await sleep(30 * random());
    await strike({ site, during, random });
    const result = { fault, during: during.name, recoverySeconds: await timeRecovery(site, workloads) };
    struck.push(result);
    plan.onFault?.(result);
  }
  return struck;
}

/** Compares every job with the first of its kind, those too whose start the client never heard of. */
async function compareJobs(site: Site, { name, jobKind, resultOf }: Workload, undisturbed: string) {
  const expected = await resultOf(undisturbed);
  const jobs = await site.sql<{ id: string }[]>`
    select id from jobs where kind = ${jobKind} and created_at > (select created_at from jobs where id = ${undisturbed})`;
  const differences: string[] = [];
  const keep = (file: string, result: object) =>
    fs.writeFileSync(path.join(site.folder, `${file}.json`), JSON.stringify(result, null, 1));
  async function compare(id: string) {
    await site.finish(id, 60);
    const result = await resultOf(id);
    if (isDeepStrictEqual(result, expected)) return;
    keep(name, expected);
    keep(id, result);
    throw new Error(`${id}.json differs from the undisturbed ${name}.json.`);
  }
  for (const { id } of jobs)
    await compare(id).catch((error) => differences.push(`${name}: ${error.message}`));
  return { name, jobs: jobs.length, rows: expected.lines.length, differences };
}

async function disturb(site: Site, workloads: Workload[], faults: Record<string, Strike>, plan: Plan) {
  const undisturbed = await Promise.all(workloads.map(({ start }) => start()));
  await Promise.all(undisturbed.map((id) => site.finish(id)));
  const setLatency = (ms: number) =>
    workloads.flatMap(({ servers }) => servers.map((server) => server.setLatency(ms)));

  setLatency(LATENCY_MS);
  let over = false;
  async function keepStarting({ start }: Workload) {
    // A start fails while the portal is away. A job that fails is found by the comparison.
    while (!over)
      await start()
        .then(site.finish)
        .catch(() => {})
        .then(() => sleep(300));
  }
  const starting = Promise.all(workloads.map(keepStarting));
  const struck = await strikeAll(site, workloads, faults, plan).finally(() => {
    over = true;
    setLatency(0);
  });
  await starting;
  const compared = await Promise.all(
    workloads.map((workload, at) => compareJobs(site, workload, undisturbed[at] as string)),
  );
  return { struck, compared };
}

/** Keeps evaluations, generations and imports going on two workers, and strikes them with one fault after another. */
export async function runFaults(plan: Plan) {
  const folder = newFolder("faults");
  const home = path.join(folder, "home");
  fs.mkdirSync(home);
  const disk = mountSmallDisk(home);
  const faults = { ...PROCESS_FAULTS, ...SERVER_FAULTS, ...("unmount" in disk && DISK_FAULTS) };
  let site: Site | undefined;
  let workloads: Workload[] = [];
  try {
    site = await startSite(folder, home, 1);
    workloads = [...(await Promise.all([evaluation(site), generation(site)])), importing(site)];
    const outcome = await disturb(site, workloads, faults, plan);
    const skipped = "reason" in disk ? `The disk was never filled: ${disk.reason}` : undefined;
    return { ...outcome, skipped, folder };
  } catch (cause) {
    throw new Error(`The suite could not go on. The product's log is in ${folder}.`, { cause });
  } finally {
    await site?.stop();
    await Promise.all(workloads.flatMap(({ servers }) => servers.map((server) => server.close())));
    if (site) fs.copyFileSync(path.join(home, "postgres.log"), path.join(folder, "postgres.log"));
    if ("unmount" in disk) disk.unmount();
  }
}
