import { randomBytes } from "node:crypto";
import { sha256 } from "@/lib/core/text/sha256";

export const newCode = (): string => randomBytes(32).toString("base64url");

/** Codes are random and long, so a fast hash is enough to make a stolen table useless. */
export const hashCode = sha256;
