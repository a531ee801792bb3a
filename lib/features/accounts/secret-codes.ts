import { createHash, randomBytes } from "node:crypto";

export const newCode = (): string => randomBytes(32).toString("base64url");

/** Codes are random and long, so a fast hash is enough to make a stolen table useless. */
export const hashCode = (code: string): string => createHash("sha256").update(code).digest("hex");
