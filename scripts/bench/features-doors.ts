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
  return {
    portal,
    job: async (route: string, body: object) => portal.finished((await portal.post(route, body)).id),
    importFile: async (route: string, file: string, request: object) =>
      portal.finished(
        await portal.startImport(route, path.basename(file), await fs.openAsBlob(file), request),
      ),
    async page(address: string) {
      const reply = await fetch(portal.url + address, { headers: { cookie }, redirect: "error" });
      const html = await reply.text();
      // A page that fails after it has begun to stream still answers 200. A part left to the browser has no digest.
      if (!reply.ok || /data-dgst="[^"]|:E\{\\"digest/.test(html))
        throw new Error(`${address} shows an error.`);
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
  rest(what, async (round) => (await round.portal.bytes(filled(route, round))).byteLength);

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
