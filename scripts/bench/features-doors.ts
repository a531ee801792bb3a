import fs from "node:fs";
import path from "node:path";
import type { Inputs } from "./features-inputs";
import type { Portal } from "./portal";

/** One pass through every feature, at one size. */
export interface Round extends Inputs, Doors {
  /** Of the things that this round makes. */
  name: string;
  models: [string, string];
  embeddings: { serverId: string; url: string };
  clusterId: string;
  /** The ids of what earlier steps made. */
  made: Record<string, string>;
}

export interface Step {
  what: string;
  door: "page" | "REST" | "command";
  /** It shows a page's worth, so its cost should hardly depend on how much is stored. */
  bounded?: boolean;
  /** Gives the size of the answer, where that is of interest. */
  run(round: Round): Promise<unknown>;
}

export type Doors = ReturnType<typeof doorsOf>;

export function doorsOf(portal: Portal, cookie: string) {
  async function send(address: string, init: RequestInit) {
    const reply = await fetch(portal.url + address, { ...init, redirect: "error" });
    if (!reply.ok)
      throw new Error(`${address} answered ${reply.status}: ${(await reply.text()).slice(0, 300)}`);
    return reply;
  }
  const headers = { authorization: `Bearer ${portal.token}`, "content-type": "application/json" };
  const rest = (method: string, route: string, body?: BodyInit) =>
    send(`/api/v1${route}`, { method, headers, body });
  const call = async <Answer = { id: string }>(
    method: string,
    route: string,
    body?: object,
  ): Promise<Answer> => (await rest(method, route, JSON.stringify(body))).json();

  async function finish(jobId: string): Promise<string> {
    const events = await (await rest("GET", `/jobs/${jobId}/events`)).text();
    if (!events.includes('"completed"')) throw new Error(`A job did not complete: ${events.slice(-500)}`);
    return jobId;
  }
  const job = async (route: string, body: object) => finish((await call("POST", route, body)).id);
  return {
    portal,
    rest,
    call,
    finish,
    job,
    async importFile(route: string, file: string, request: object) {
      const stored = await rest("POST", `/files?name=${path.basename(file)}`, await fs.openAsBlob(file));
      return job(route, { ...request, source: { kind: "upload", fileIds: [(await stored.json()).id] } });
    },
    async page(address: string) {
      const html = await (await send(address, { headers: { cookie } })).text();
      // A page that fails after it has begun to stream still answers 200. A part left to the browser has no digest.
      if (/data-dgst="[^"]|:E\{\\"digest/.test(html)) throw new Error(`${address} shows an error.`);
      return Buffer.byteLength(html);
    },
  };
}

/** An address or argument in which `{dataset}` stands for that id of the round, and `{name}` for its name. */
export const filled = (text: string, { made, name }: Round) =>
  text.replace(/\{(\w+)\}/g, (_, key) => {
    const value = key === "name" ? name : made[key];
    if (value === undefined) throw new Error(`No earlier step made the ${key}.`);
    return value;
  });

export const rest = (what: string, run: Step["run"]): Step => ({ what, door: "REST", run });

export const download = (what: string, route: string): Step =>
  rest(
    what,
    async (round) => (await (await round.rest("GET", filled(route, round))).arrayBuffer()).byteLength,
  );

export const page = (what: string, address: string): Step => ({
  what,
  door: "page",
  run: (round) => round.page(filled(address, round)),
});

export const bounded = (...steps: Step[]): Step[] => steps.map((step) => ({ ...step, bounded: true }));

export const view = (what: string, route: string, address: string) => [
  download(what, route),
  page(what, address),
];

export const command = (what: string, line: string): Step => ({
  what,
  door: "command",
  run: async (round) =>
    (await round.portal.cli(...line.split(" ").map((word) => filled(word, round)))).length,
});

/** A step over REST that keeps the id of what it made. */
export const making = (what: string, key: string, make: (round: Round) => Promise<string>): Step =>
  rest(what, async (round) => {
    round.made[key] = await make(round);
  });
