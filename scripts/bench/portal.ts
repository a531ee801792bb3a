import { createInterface } from "node:readline";
import { request } from "undici";
import { startPortal } from "@/e2e/support/portal-process";
import { type RestClient, restClient } from "@/e2e/support/rest-client";
import { ROLES } from "@/lib/core/access/permissions";
import type { ChatEvent, ConversationView } from "@/lib/core/chat/conversation";
import { applyEvent } from "@/lib/core/chat/events";

export interface Portal extends RestClient {
  url: string;
  home: string;
  /** Where its one user, who has every role, sets a password. */
  link: string;
  /** Runs a command on the host, and gives what it printed. */
  cli(...args: string[]): Promise<string>;
}

/** Follows a conversation as its page does, and gives a function that leaves it. */
export async function watchChat(portal: Portal, id: string, onChange: (view: ConversationView) => void) {
  const headers = { authorization: `Bearer ${portal.token}` };
  const { body } = await request(`${portal.url}/api/v1/conversations/${id}/events`, { headers });
  let view: ConversationView;
  return new Promise<() => void>((joined, failed) => {
    const lines = createInterface({ input: body }).on("error", failed);
    lines.on("line", (line) => {
      if (!line.startsWith("data: ")) return;
      view = applyEvent(view, JSON.parse(line.slice("data: ".length)) as ChatEvent);
      onChange(view);
      joined(() => body.destroy());
    });
  });
}

/** Runs `work` against the built product, on a fresh data folder. */
export async function withPortal<Result>(work: (portal: Portal) => Promise<Result>): Promise<Result> {
  const { url, home, cli, addHostUser, stop } = await startPortal();
  try {
    const { link, token } = await addHostUser(ROLES, "bench@example.test");
    return await work({ url, home, link, cli, ...restClient(url, token) });
  } finally {
    await stop();
  }
}
