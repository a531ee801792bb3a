import { type Concurrency, createConcurrency } from "@/lib/core/runs/concurrency-tuner";
import { leavingRoomForChat } from "./chat-share";

/** What this process has learnt of each server's capacity, kept from one step and job to the next. */
const learnt = new Map<string, Concurrency>();

interface Load {
  /** Names the kind of request, since a server's capacity depends on it. */
  kind: string;
  /** A number to hold, or null to follow the server from `firstGuess`. */
  fixed: number | null;
  firstGuess: number;
}

export function serverConcurrency(url: string, { kind, fixed, firstGuess }: Load): Concurrency {
  const key = [url, kind, fixed].join(" ");
  const concurrency = learnt.get(key) ?? createConcurrency(fixed ?? firstGuess, fixed !== null);
  learnt.set(key, concurrency);
  return leavingRoomForChat(url, concurrency);
}
