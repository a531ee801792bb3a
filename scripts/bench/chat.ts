import { chromium } from "playwright";
import { request } from "undici";
import { type ConversationView, isUnfinished } from "@/lib/core/chat/conversation";
import browserTests from "@/playwright.config";
import type { Benchmark, Finding } from "./benchmark";
import { type Portal, watchChat, withPortal } from "./portal";
import { withInstantServer } from "./servers";

const NAMES = Array.from({ length: 10 }, (_, place) => `model-${place}`);
const REPLY = Array.from({ length: 20 }, (_, place) => `- **Point** ${place} holds up`).join("\n");
const SERVER = { models: NAMES, reply: REPLY, latencyMs: 100, tokenMs: 25 };
const [WARM_UP, ROUNDS, TESTERS] = [5, 30, 50];
const MOST_ADDED_MS = 50;
const LONGEST_STALL_MS = 200;

const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;

function directFirstTokens(url: string): Promise<number[]> {
  const start = performance.now();
  return Promise.all(
    NAMES.map(async (model) => {
      const body = JSON.stringify({
        model,
        stream: true,
        max_tokens: 4,
        messages: [{ role: "user", content: "Hi" }],
      });
      let first: number | undefined;
      for await (const _ of (await request(`${url}/v1/chat/completions`, { method: "POST", body })).body) {
        first ??= performance.now() - start;
      }
      return first ?? Number.NaN;
    }),
  );
}

/** A tester with an open conversation. `say` gives each reply as the stream delivered it, and its first token's time. */
async function join(portal: Portal, modelIds: string[], maxTokens: number) {
  const { id } = await portal.post("/conversations", { modelIds, settings: { maxTokens } });
  let onChange = (_: ConversationView) => {};
  let known = 0;
  const leave = await watchChat(portal, id, (view) => onChange(view));
  function say(text: string) {
    const [start, firsts] = [performance.now(), new Map<string, number>()];
    return new Promise<{ firsts: number[]; texts: string[] }>((resolve, reject) => {
      onChange = (view) => {
        const replies = view.replies.slice(known);
        for (const one of replies)
          if (one.text && !firsts.has(one.id)) firsts.set(one.id, performance.now() - start);
        if (replies.length < modelIds.length || replies.some(isUnfinished)) return;
        known = view.replies.length;
        resolve({ firsts: [...firsts.values()], texts: replies.map((reply) => reply.text) });
      };
      portal.post(`/conversations/${id}/turns`, { text }).catch(reject);
    });
  }
  return { id, say, leave };
}

async function firstToken(portal: Portal, modelIds: string[], url: string): Promise<Finding> {
  const [direct, through]: [number[], number[]] = [[], []];
  let tester = await join(portal, modelIds, 4);
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    if (round % 10 === 0) {
      tester.leave();
      tester = await join(portal, modelIds, 4);
    }
    const [alone, { firsts }] = [await directFirstTokens(url), await tester.say("Hi")];
    if (firsts.length < modelIds.length) throw new Error("A model gave no token.");
    if (round < 0) continue;
    direct.push(...alone);
    through.push(...firsts);
  }
  tester.leave();
  const added = (share: number) => quantile(through, share) - quantile(direct, share);
  return {
    what: "Added to the first token, ten models",
    measured: `${added(0.95).toFixed(0)} ms at p95, ${added(0.5).toFixed(0)} ms at the median`,
    target: `${MOST_ADDED_MS} ms at p95`,
    met: added(0.95) < MOST_ADDED_MS,
  };
}

async function crowd(portal: Portal, modelIds: string[]): Promise<Finding> {
  const testers = await Promise.all(Array.from({ length: TESTERS }, () => join(portal, modelIds, 1024)));
  const start = performance.now();
  const texts = (await Promise.all(testers.map(({ say }) => say("Hi")))).flatMap((said) => said.texts);
  const seconds = (performance.now() - start) / 1000;
  for (const { leave } of testers) leave();
  const whole = texts.filter((text) => text === REPLY).length;
  return {
    what: `${TESTERS} testers at once, ten models each`,
    measured: `${whole} of ${texts.length} replies whole, in ${seconds.toFixed(0)} s`,
    target: "no token lost",
    met: whole === TESTERS * modelIds.length,
  };
}

async function pageStall(portal: Portal, modelIds: string[]): Promise<Finding> {
  const browser = await chromium.launch(browserTests.use?.launchOptions);
  try {
    const page = await browser.newPage();
    await page.goto(portal.link);
    await page.getByLabel("Password").fill(crypto.randomUUID());
    await page.getByRole("button", { name: "Set password" }).click();
    await page.waitForURL(`${portal.url}/`);
    const { id, say, leave } = await join(portal, modelIds, 1024);
    await page.goto(`${portal.url}/chat/${id}`);
    await page.getByLabel("Your message").fill("typed");
    await page.evaluate(`window.stalls = [0];
      new PerformanceObserver((list) => stalls.push(...list.getEntries().map((task) => task.duration)))
        .observe({ type: "longtask" })`);
    await say("Hi").finally(leave);
    await page.getByRole("button", { name: "Tie" }).waitFor();
    const longest = Math.max(...(await page.evaluate<number[]>("stalls")));
    return {
      what: "The page's longest task, ten streams",
      measured: longest ? `${longest} ms` : "under 50 ms",
      target: `${LONGEST_STALL_MS} ms`,
      met: longest < LONGEST_STALL_MS,
    };
  } finally {
    await browser.close();
  }
}

/** The built portal between a client and a test server that takes 100 ms to a first token, and then gives 40 a second. */
export const chat: Benchmark = () =>
  withInstantServer(
    ({ url }) =>
      withPortal(async (portal) => {
        const { id: serverId } = await portal.post("/servers", { url });
        const added = NAMES.map((name) =>
          portal.post("/models", { name, replicas: [{ serverId, servedName: name }] }),
        );
        const ids = (await Promise.all(added)).map(({ id }) => id);
        return [await firstToken(portal, ids, url), await pageStall(portal, ids), await crowd(portal, ids)];
      }),
    SERVER,
  );
