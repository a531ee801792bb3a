import { z } from "zod";
import { ROLES } from "@/lib/core/access/permissions";
import { oneLine } from "@/lib/core/input-rules";

export const MIN_PASSWORD_LENGTH = 15;
export const MAX_PASSWORD_LENGTH = 256;

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@\p{C}]+@[^\s@\p{C}]+$/u, "Enter an email address, such as name@example.mil.");

export const label = oneLine(100);

const role = z.enum(ROLES, `A role is one of ${ROLES.join(", ")}.`);
export const someRoles = z.array(role).min(1, "Choose at least one role.").max(50);

export const account = z.object({
  id: z.uuid(),
  email: z.string(),
  name: z.string(),
  roles: z.array(role),
  /** Those of `roles` that come from the identity provider's groups. */
  groupRoles: z.array(role),
  status: z.enum(["active", "invited", "locked", "disabled"]),
  signsInWith: z.array(z.enum(["password", "oidc"])),
  lastSignInAt: z.iso.datetime().nullable(),
});

export const accountWithLink = z.object({ user: account, link: z.string() });

export const apiToken = z.object({
  id: z.uuid(),
  name: z.string(),
  roles: z.array(role),
  expiresAt: z.iso.datetime(),
  expired: z.boolean(),
  lastUsedAt: z.iso.datetime().nullable(),
});

export const sessionTimes = z.object({
  /** Until the session ends if it is left alone. */
  idleSeconds: z.number(),
  /** Until it ends whatever happens. */
  absoluteSeconds: z.number(),
});

export const passwordSignIn = z.object({
  email: z.string().trim().toLowerCase().min(1, "Enter your email address.").max(254),
  password: z.string().min(1, "Enter your password.").max(1024),
});

export const linkRedemption = z.object({
  code: z.string().max(100),
  password: z.string().max(1024),
  /** Only the first administrator chooses these. */
  email: email.optional(),
  name: label.optional(),
});

/** Keyed, because the reason travels in an address, where anyone could write other words. */
export const PROVIDER_REFUSALS = {
  "no-role": "None of your groups has a role here. Ask an administrator for access.",
  disabled: "Your account is disabled. An administrator can enable it.",
  "email-taken":
    "An account with your email address exists, but is not connected to this identity. " +
    "Connect it from your account page, or ask an administrator for a one-time link.",
  "identity-taken": "This identity is already connected to another account.",
  "spent-link": "This link has been used, replaced or has expired. Ask an administrator for a new one.",
};

export type ProviderRefusal = keyof typeof PROVIDER_REFUSALS;
export type Account = z.infer<typeof account>;
export type ApiToken = z.infer<typeof apiToken>;
export type SessionTimes = z.infer<typeof sessionTimes>;
