import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createInterface } from "node:readline";
import { request } from "undici";
import { freePort } from "@/e2e/support/free-port";
import type { ChatEvent, ConversationView } from "@/lib/core/chat/conversation";
import { applyEvent } from "@/lib/core/chat/events";
import { programPath } from "@/lib/platform/program";
import { measure, scratchFolder } from "./measure";

export interface Portal {
  url: string;
  /** Where its one user, a tester and administrator, sets a password. */
  link: string;
  post(path: string, body: object): Promise<{ id: string }>;
  /** Follows a conversation as its page does, and gives a function that leaves it. */
  watch(id: string, onChange: (view: ConversationView) => void): Promise<() => void>;
}

function clientOf(url: string, token: string): Pick<Portal, "post" | "watch"> {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return {
    async post(path, body) {
      const reply = await request(`${url}/api/v1${path}`, {
        method: "POST",
        headers,
        body: JSON.stringify(body),
      });
      if (reply.statusCode !== 200) throw new Error(`${path}: ${await reply.body.text()}`);
      return (await reply.body.json()) as { id: string };
    },
    async watch(id, onChange) {
      const { body } = await request(`${url}/api/v1/conversations/${id}/events`, { headers });
      let view: ConversationView;
      return new Promise((joined, failed) => {
        const lines = createInterface({ input: body }).on("error", failed);
        lines.on("line", (line) => {
          if (!line.startsWith("data: ")) return;
          view = applyEvent(view, JSON.parse(line.slice("data: ".length)) as ChatEvent);
          onChange(view);
          joined(() => body.destroy());
        });
      });
    },
  };
}

/** Runs `work` against the built product, on a fresh data folder. */
export async function withPortal<Result>(work: (portal: Portal) => Promise<Result>): Promise<Result> {
  const entry = programPath("scripts", "milbench.mjs");
  const env = { MILBENCH_HOME: scratchFolder(), PORT: String(await freePort()), MILBENCH_HOST: "127.0.0.1" };
  fs.chmodSync(env.MILBENCH_HOME, 0o711);
  const server = spawn(process.execPath, [entry, "serve"], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(server, "exit");
  try {
    for await (const line of createInterface({ input: server.stdout })) if (line.includes("/welcome/")) break;
    const run = async (...args: string[]) =>
      (await measure(process.execPath, [entry, ...args], env)).stdout.trim();
    const invited = await run("user", "add", "bench@example.test", "--role", "tester", "--role", "admin");
    const url = `http://localhost:${env.PORT}`;
    const link = url + invited.match(/\/welcome\/\S+/)?.[0];
    return await work({ url, link, ...clientOf(url, await run("token", "create", "bench@example.test")) });
  } finally {
    server.kill();
    await ended;
  }
}
