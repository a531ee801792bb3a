import { os } from "@orpc/server";
import { db } from "@/db/client";
import { type Actor, requirePermission } from "@/lib/core/access/actor";
import type { Permission } from "@/lib/core/access/permissions";
import { seesServers, withoutAddresses } from "@/lib/core/access/server-addresses";
import { Refusal } from "@/lib/core/errors";
import { checkRequestSize } from "@/lib/core/request-size";
import { recordAudit } from "./audit";
import { toOperationError } from "./operation-errors";

/** What a door (page, action, REST or command) tells an operation about its caller. */
export interface Caller {
  /** Looks the caller up afresh on every call; null when signed out. */
  identify(): Promise<Actor | null>;
  /** Set by a command that runs the jobs it starts by itself. */
  attendsJobs?: boolean;
}

async function authorize(caller: Caller, permission: Permission, seen: { actor?: Actor }): Promise<Actor> {
  const actor = await caller.identify();
  if (!actor) throw new Refusal("unauthenticated", "Sign in first, or send a valid API token.");
  seen.actor = actor;
  requirePermission(actor, permission);
  return actor;
}

/** A refusal that concerns a model server, as someone who may not know where models run gets it. */
function withoutServers(cause: Refusal): Refusal {
  const { uncleared, ...details } = cause.details;
  if (uncleared) {
    const message =
      "Close-hold questions go only to cleared servers. Ask an administrator to clear this model's.";
    return new Refusal(cause.code, message, { details });
  }
  return cause.code === "unavailable"
    ? new Refusal(cause.code, withoutAddresses(cause.message), { details })
    : cause;
}

function isStream(output: unknown): output is AsyncIterable<unknown> {
  return typeof output === "object" && output !== null && Symbol.asyncIterator in output && "next" in output;
}

/**
 * The only way to define an operation, so that none can lack a permission. A stream of many events
 * a second sets `recheckMs`, the time for which one look-up of its caller holds.
 */
export function operation(permission: Permission, { recheckMs = 0 } = {}) {
  return os
    .$context<Caller>()
    .$meta<{ permission: Permission }>({ permission })
    .use(async ({ context, next, path, procedure }, input) => {
      const name = path.join(".") || (procedure["~orpc"].route.path ?? "operation");
      const seen: { actor?: Actor } = {};

      async function refuse(cause: unknown): Promise<never> {
        const error = toOperationError(cause, name);
        // A hidden object is answered as missing, and is a refusal all the same.
        if (seen.actor && (error.code === "forbidden" || error.code === "not_found")) {
          const details = { operation: name, reason: error.message };
          await recordAudit(db(), seen.actor, { action: "access.refuse", outcome: "refused", details });
        }
        throw seen.actor && !seesServers(seen.actor) && cause instanceof Refusal
          ? toOperationError(withoutServers(cause), name)
          : error;
      }

      // A stream outlives its first check, so sign-out and role changes are looked up before each event.
      async function* guarded(events: AsyncIterable<unknown>, first: Actor) {
        let now = first;
        let checkedAt = performance.now();
        try {
          for await (const event of events) {
            if (performance.now() - checkedAt >= recheckMs) {
              now = await authorize(context, permission, seen);
              checkedAt = performance.now();
            }
            const held = now.kind === "user" ? now.roles : [];
            if (first.kind === "user" && first.roles.some((role) => !held.includes(role))) {
              throw new Refusal("forbidden", "Your roles have changed. Load the page again.");
            }
            yield event;
          }
        } catch (error) {
          await refuse(error);
        }
      }

      try {
        const actor = await authorize(context, permission, seen);
        checkRequestSize(input);
        const result = await next({ context: { actor } });
        return isStream(result.output) ? { ...result, output: guarded(result.output, actor) } : result;
      } catch (error) {
        return refuse(error);
      }
    });
}
