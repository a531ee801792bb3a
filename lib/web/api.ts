import { createRouterClient } from "@orpc/server";
import { refresh } from "next/cache";
import { headers } from "next/headers";
import { forbidden, notFound, redirect } from "next/navigation";
import { cache } from "react";
import { db } from "@/db/client";
import { can, type UserActor } from "@/lib/core/access/actor";
import type { Permission } from "@/lib/core/access/permissions";
import type { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { toOperationError } from "@/lib/platform/operation-errors";
import { router } from "@/lib/router";
import { sessionCaller } from "./caller";
import { limitRate } from "./rate-limit";
import { PATH_HEADER } from "./security-headers";

export interface CallOptions {
  /** Throw refusals as they are, where a page would turn them into another page. */
  keepRefusals?: boolean;
  /** Render the current page again after a change. Only a server action can. */
  refresh?: boolean;
}

/** Looked up once while a page renders, and afresh in each server action. */
export const visitor = cache(async (): Promise<UserActor | null> => {
  const identify = await sessionCaller(await headers());
  return identify();
});

async function sendToSignIn(): Promise<never> {
  const path = (await headers()).get(PATH_HEADER);
  redirect(path && path !== "/" ? `/sign-in?next=${encodeURIComponent(path)}` : "/sign-in");
}

/** The signed-in user. Anyone else is sent to the sign-in page. */
export async function currentUser(): Promise<UserActor> {
  return (await visitor()) ?? sendToSignIn();
}

/** The guard of a page that calls no operation with this permission. */
export async function requirePage(permission: Permission): Promise<UserActor> {
  const user = await currentUser();
  if (can(user, permission)) return user;
  const details = { page: (await headers()).get(PATH_HEADER)?.split("?")[0], permission };
  await recordAudit(db(), user, { action: "access.refuse", outcome: "refused", details });
  forbidden();
}

/** Every operation, called as the signed-in user. */
export const api = createRouterClient(router, {
  async context(options: CallOptions) {
    const user = await visitor();
    try {
      if (user) limitRate("requests", user.id);
    } catch (refusal) {
      // Of all that a page throws, only the digest reaches the browser's error page.
      throw Object.assign(refusal as Refusal, { digest: "rate_limited" });
    }
    return { identify: async () => user, options };
  },
  interceptors: [
    async ({ next, context, path, procedure }) => {
      const { options } = context as typeof context & { options: CallOptions };
      try {
        const output = await next();
        if (options.refresh && procedure["~orpc"].route.method !== "GET") refresh();
        return output;
      } catch (cause) {
        const error = toOperationError(cause, path.join("."));
        if (options.keepRefusals) throw error;
        if (error.code === "unauthenticated") await sendToSignIn();
        if (error.code === "forbidden") forbidden();
        // A page's input comes from its address, so input of the wrong shape means a wrong address.
        if (error.code === "not_found" || (error.code === "invalid" && error.data.fields)) notFound();
        throw error;
      }
    },
  ],
});
