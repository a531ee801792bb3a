import type { JobProgress } from "@/lib/core/jobs/progress";
import { type Actor, can } from "./actor";

// A gateway's own error may name the machine behind it without a scheme.
const ADDRESS = /\bhttps?:\/\/\S*[^\s.,:;)'"]|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b/g;

export function seesServers(actor: Actor): boolean {
  return can(actor, "servers:propose");
}

/** A failure's message for someone who may not know where models run. */
export function withoutAddresses(message: string): string {
  return message.replace(ADDRESS, (_, at: number) =>
    /(?:^|\. )$/.test(message.slice(0, at)) ? "The server" : "the server",
  );
}

export function progressFor(actor: Actor, progress: JobProgress): JobProgress {
  if (!progress.message || seesServers(actor)) return progress;
  return { ...progress, message: withoutAddresses(progress.message) };
}
