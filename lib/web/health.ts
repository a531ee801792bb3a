import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { db } from "@/db/client";
import { API_POLICY, secure } from "./security-headers";

const PATIENCE_MS = 3000;

/** Open to anyone, so it tells only whether the portal can reach its database. */
export async function serveHealth(): Promise<Response> {
  const answers = db()
    .execute(sql`select 1`)
    .then(
      () => true,
      () => false,
    );
  const ok = await Promise.race([answers, sleep(PATIENCE_MS, false, { ref: false })]);
  return secure(Response.json({ status: ok ? "ok" : "no database" }, { status: ok ? 200 : 503 }), API_POLICY);
}
