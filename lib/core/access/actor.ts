import { Refusal } from "@/lib/core/errors";
import { PERMISSIONS, type Permission, type Role, rolesAllow } from "./permissions";

export interface UserActor {
  kind: "user";
  id: string;
  email: string;
  name: string;
  /** For an API token, only the roles that both the token and its owner hold now. */
  roles: Role[];
  via: "session" | "token";
  /** Set when `via` is "session". */
  sessionId?: string;
  /** The network address that the request came from. */
  address: string | null;
}

/** The host's operator runs commands beside the data folder, and so holds every right. */
export type Actor = UserActor | { kind: "operator" };

export const OPERATOR: Actor = { kind: "operator" };

export function can(actor: Actor, permission: Permission): boolean {
  return actor.kind === "operator" || rolesAllow(actor.roles, permission);
}

export function requirePermission(actor: Actor, permission: Permission): void {
  if (can(actor, permission)) return;
  const { roles } = PERMISSIONS[permission];
  const message = roles.length
    ? `This needs the ${roles.join(" or ")} role. An administrator can give it to you.`
    : "Only the command line on the portal's own host can do this.";
  throw new Refusal("forbidden", message, { details: { permission } });
}

/** What an owner or creator column holds: null stands for the operator. */
export function userIdOf(actor: Actor): string | null {
  return actor.kind === "user" ? actor.id : null;
}

export function nameOf(actor: Actor): string {
  return actor.kind === "user" ? actor.email : "operator";
}
