import type { UserActor } from "@/lib/core/access/actor";
import { findSession, identifyToken } from "@/lib/features/accounts";
import { clientAddress } from "./client-address";
import { sessionIdOf } from "./session-cookie";

export type Identify = () => Promise<UserActor | null>;

export async function sessionCaller(headers: Headers): Promise<Identify> {
  const id = await sessionIdOf(headers);
  return async () => (id && (await findSession(id, clientAddress(headers)))?.actor) || null;
}

/** Null when the request has no bearer token. */
export function tokenCaller(headers: Headers): Identify | null {
  const token = headers.get("authorization")?.match(/^Bearer\b\s*(.*)$/i)?.[1];
  return token === undefined ? null : () => identifyToken(token, clientAddress(headers));
}
