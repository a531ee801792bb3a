import { setTimeout as sleep } from "node:timers/promises";
import { count, eq } from "drizzle-orm";
import { request } from "undici";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { answers, runs } from "@/db/schema/evaluations";
import { jobs } from "@/db/schema/jobs";
import { promptSets } from "@/db/schema/tasks";
import { seededRandom } from "@/lib/core/stats/random";
import { figure } from "@/lib/core/text/numbers";
import type { Benchmark, Finding } from "./benchmark";
import { mmluOn } from "./clients";
import { insidePortal, sessionOf } from "./inside-portal";
import { writeQuestions } from "./million";
import { type Portal, withPortal } from "./portal";
import { withInstantServer } from "./servers";
import { copyResults, evaluateOriginals, TASKS } from "./stored-answers";

const USERS = 50;
const MOST_MS = 200;
const SECONDS = 30;
/** How long each user reads before asking again, on average. */
const PAUSE_MS = { REST: 2000, pages: 5000 };
/** A common word, a rare one, and one that makes the search read every question. */
const SEARCHES = ["following", "mitochondria", "no such words"];

type Door = keyof typeof PAUSE_MS;
type Views = Record<string, () => Record<Door, string>>;

async function addReader(portal: Portal, number: number): Promise<string> {
  const email = `reader-${number}@example.test`;
  await portal.post("/users", { email, roles: ["evaluator"] });
  return sessionOf(email);
}

async function viewsOf(portal: Portal, random: () => number): Promise<Views> {
  const pick = <Item>(items: Item[]) => only(items.slice(Math.floor(random() * items.length)));
  const stored = await db().select({ id: runs.id, modelId: runs.modelId }).from(runs);
  const modelIds = [...new Set(stored.map(({ modelId }) => modelId))];
  const { subjects } = only(await db().select().from(promptSets));
  const settings = {
    name: "Ten models",
    tasks: TASKS,
    modelIds: modelIds.slice(0, 10),
    roles: ["evaluator"],
  };
  const board = await portal.post("/boards", settings);
  const audit = (filter: Record<string, string>) => {
    const [{ id }, query] = [pick(stored), new URLSearchParams(filter)];
    return { REST: `/api/v1/runs/${id}/answers?${query}`, pages: `/runs/${id}?${query}` };
  };
  return {
    "a board of 10 models": () => ({ REST: `/api/v1/boards/${board.id}`, pages: `/boards/${board.id}` }),
    // A task that only one model has run would spare the portal the ranking.
    [`the leaderboard of ${modelIds.length}`]: () => ({
      REST: "/api/v1/leaderboard?hide=long",
      pages: "/leaderboard?hide=long",
    }),
    "audit, filtered": () => audit({ state: pick(["correct", "wrong", "error"]), subject: pick(subjects) }),
    "audit, searched": () => audit({ text: pick(SEARCHES) }),
    "compare, 12 tasks": () => {
      const query = new URLSearchParams({ first: pick(modelIds), second: pick(modelIds) });
      return { REST: `/api/v1/comparison?${query}`, pages: `/compare?${query}` };
    },
  };
}

async function timeRequest(url: string, cookie: string): Promise<number> {
  const start = performance.now();
  const { statusCode, body } = await request(url, { headers: { cookie } });
  const text = await body.text();
  if (statusCode !== 200) throw new Error(`${url} answered ${statusCode}: ${text.slice(0, 300)}`);
  return performance.now() - start;
}

async function browse(portal: Portal, cookies: string[], views: Views, door: Door): Promise<Finding[]> {
  const kinds = Object.entries(views).map(([name, view]) => ({ name, view, times: [] as number[] }));
  for (const { view } of kinds) await timeRequest(portal.url + view()[door], only(cookies));
  const end = performance.now() + SECONDS * 1000;
  await Promise.all(
    cookies.map(async (cookie, user) => {
      const random = seededRandom(user);
      await sleep(random() * PAUSE_MS[door]);
      for (let turn = user; performance.now() < end; turn++) {
        const { view, times } = only(kinds.slice(turn % kinds.length));
        times.push(await timeRequest(portal.url + view()[door], cookie));
        await sleep(Math.min(2 * random() * PAUSE_MS[door], end - performance.now()));
      }
    }),
  );
  const all = { name: "all", times: kinds.flatMap(({ times }) => times) };
  return [all, ...kinds].map(({ name, times }) => {
    const at = (share: number) => only(times.toSorted((a, b) => a - b).slice(share * times.length));
    const measured = `${at(0.95).toFixed(0)} ms at p95, ${at(0.5).toFixed(0)} ms at the median, of ${times.length}`;
    const goal = times === all.times && { target: `${MOST_MS} ms at p95`, met: at(0.95) < MOST_MS };
    return { what: `${door}: ${name}`, measured, ...goal };
  });
}

const countAnswers = async () => only(await db().select({ answers: count() }).from(answers)).answers;

async function measureReaders(portal: Portal): Promise<Finding[]> {
  const stored = await countAnswers();
  const cookies = await Promise.all(Array.from({ length: USERS }, (_, number) => addReader(portal, number)));
  const views = await viewsOf(portal, seededRandom(1));
  return withInstantServer(
    async ({ url, model }) => {
      await portal.cli("eval", "--url", url, "--model", model, "--task", "long", "--limit", "1");
      const running = await portal.post("/evaluations", { models: [model], tasks: ["long"] });
      const findings = [
        ...(await browse(portal, cookies, views, "REST")),
        ...(await browse(portal, cookies, views, "pages")),
      ];
      const { done, status } = only(await db().select().from(jobs).where(eq(jobs.id, running.id)));
      if (status !== "running") throw new Error(`The evaluation was ${status} before the readers ended.`);
      const measured = `${figure(stored)} before, ${figure(done)} meanwhile`;
      return [{ what: "Answers stored", measured }, ...findings];
    },
    { latencyMs: 50, capacity: 16 },
  );
}

export const manyReaders: Benchmark = ({ data }) =>
  withPortal(async (portal) => {
    await evaluateOriginals(portal, data);
    const [, file = ""] = mmluOn(await writeQuestions(data, 50_000), data);
    await portal.cli("task", "add", file, "--name", "long", "--public");
    return insidePortal(portal, async () => {
      await copyResults();
      return measureReaders(portal);
    });
  });
