import { createInterface } from "node:readline";
import { request } from "undici";
import { startPortal } from "@/e2e/support/portal-process";
import { ROLES } from "@/lib/core/access/permissions";
import type { ChatEvent, ConversationView } from "@/lib/core/chat/conversation";
import { applyEvent } from "@/lib/core/chat/events";

export interface Portal {
  url: string;
  home: string;
  /** Where its one user, who has every role, sets a password. */
  link: string;
  token: string;
  /** Runs a command on the host, and gives what it printed. */
  cli(...args: string[]): Promise<string>;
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
      if (reply.statusCode >= 300) throw new Error(`${path}: ${await reply.body.text()}`);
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
  const { url, home, run, stop } = await startPortal();
  async function cli(...args: string[]) {
    const { code, stdout, stderr } = await run(args);
    if (code !== 0) throw new Error(`milbench ${args[0]} ended with ${code}:\n${stderr.slice(-2000)}`);
    return stdout.trim();
  }
  try {
    const roles = ROLES.flatMap((role) => ["--role", role]);
    const invited = await cli("user", "add", "bench@example.test", ...roles);
    const link = url + invited.match(/\/welcome\/\S+/)?.[0];
    const token = await cli("token", "create", "bench@example.test");
    return await work({ url, home, link, token, cli, ...clientOf(url, token) });
  } finally {
    await stop();
  }
}
