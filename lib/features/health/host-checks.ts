import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { formatBytes } from "@/lib/core/bytes";
import { checkSettings } from "@/lib/platform/check-settings";
import { freeBytes, nearestFolder } from "@/lib/platform/disk";
import { environment, portalUrl } from "@/lib/platform/environment";
import { programPath } from "@/lib/platform/program";
import { secretFile } from "@/lib/platform/secrets";
import { failed, ok, type Verdict, warning } from "./finding";

const OLDEST_NODE = "20.20";
const ROOM = { needed: 200e6, advised: 2e9 };

export function checkProgram(): Verdict {
  const { node } = process.versions;
  if (node.localeCompare(OLDEST_NODE, "en", { numeric: true }) < 0)
    return failed(`Node ${node} is too old. Install ${OLDEST_NODE} or later.`);
  if (!fs.existsSync(programPath("dist", "web", "server.js")))
    return failed("The portal is not built. Run `npm start` in the checkout, or install the package again.");
  return ok(`It is built, and runs on Node ${node}.`);
}

export function checkVariables(): Verdict {
  const unknown = checkSettings();
  const { MILBENCH_DEBUG, MILBENCH_HOST } = environment();
  const isExposed = !/^(127\.|::1$|localhost$)/.test(MILBENCH_HOST) && portalUrl().startsWith("http:");
  const doubts = [
    ...unknown.map((name) => `${name} is not a setting. Correct or unset it.`),
    MILBENCH_DEBUG && "MILBENCH_DEBUG lets questions into the log. Unset it.",
    process.env.NODE_TLS_REJECT_UNAUTHORIZED === "0" &&
      "NODE_TLS_REJECT_UNAUTHORIZED=0 turns certificate checks off. Use NODE_EXTRA_CA_CERTS instead.",
    isExposed &&
      "The portal serves a network without TLS. Put a proxy before it, and set MILBENCH_PUBLIC_URL.",
  ].filter(Boolean);
  return doubts.length > 0 ? warning(doubts.join(" ")) : ok("All are valid.");
}

function isWritable(folder: string): boolean {
  try {
    fs.rmdirSync(fs.mkdtempSync(path.join(folder, "milbench-doctor-")));
    return true;
  } catch {
    return false;
  }
}

async function checkFolder(folder: string, setting: string): Promise<Verdict> {
  if (!isWritable(nearestFolder(folder)))
    return failed(`${folder} cannot be written to. Give this account the right, or set ${setting}.`);
  const free = await freeBytes(folder);
  const room = `${folder} has ${formatBytes(free)} free.`;
  if (free >= ROOM.advised) return ok(room);
  return (free < ROOM.needed ? failed : warning)(`${room} Make room, or set ${setting} to a larger disk.`);
}

export async function checkDataFolder(): Promise<Verdict> {
  const verdict = await checkFolder(environment().MILBENCH_HOME, "MILBENCH_HOME");
  if (verdict.status === "failed" || !fs.existsSync(secretFile())) return verdict;
  const isShared = fs.statSync(secretFile()).mode & 0o077;
  return isShared ? failed(`Other accounts can open the secret. Run: chmod 600 ${secretFile()}`) : verdict;
}

export const checkScratchFolder = () => checkFolder(os.tmpdir(), "TMPDIR");
