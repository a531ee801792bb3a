import { sql } from "drizzle-orm";
import { db } from "@/db/client";
import { API_POLICY, secure } from "./security-headers";

/** Open to anyone, so it tells only whether the portal can reach its database. */
export async function serveHealth(): Promise<Response> {
  const ok = await db()
    .execute(sql`select 1`)
    .then(
      () => true,
      () => false,
    );
  return secure(Response.json({ status: ok ? "ok" : "no database" }, { status: ok ? 200 : 503 }), API_POLICY);
}
