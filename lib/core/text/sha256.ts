import { createHash } from "node:crypto";

/** In hexadecimal. */
export const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
