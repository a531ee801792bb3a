import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { eventIterator } from "@orpc/server";
import { operation } from "@/lib/platform/operation";
import { summarizeServing } from "./list-servings";
import { byId, isOver, servingSummary } from "./schemas";

const READ_EVERY_MS = 500;
/** Each event has its reader's session looked up again, so a quiet stream repeats itself. */
const READS_BETWEEN_REPEATS = 20;

export const watch = operation("clusters:view")
  .route({
    method: "GET",
    path: "/servings/{id}/events",
    summary: "Follow a served model until it has ended",
  })
  .input(byId)
  .output(eventIterator(servingSummary))
  .handler(async ({ input, context, signal }) => {
    const read = () => summarizeServing(context.actor, input.id);
    let serving = await read();
    async function* events() {
      yield serving;
      for (let reads = 1; !isOver(serving.status) && !signal?.aborted; reads++) {
        await sleep(READ_EVERY_MS);
        const before = serving;
        serving = await read();
        if (reads % READS_BETWEEN_REPEATS === 0 || !isDeepStrictEqual(before, serving)) yield serving;
      }
    }
    return events();
  });
