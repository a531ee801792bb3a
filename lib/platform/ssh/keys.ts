import { createHash, randomUUID } from "node:crypto";
import { readFile, rm } from "node:fs/promises";
import { invalidField } from "@/lib/core/errors";
import { makeScratchFolder } from "@/lib/platform/scratch";
import { linkFailureFrom } from "./link-failure";
import { runTool, runWithKey } from "./run-tool";
import { dial, takeFile } from "./shared-login";
import { folderOf, type HopName, inFolder, type SshTarget } from "./target";

export interface KeyPair {
  privateKey: string;
  publicKey: string;
}

/** By ssh-keygen, since Node's own key formats are not OpenSSH's. It writes a file, which goes at once. */
export async function generateKey(): Promise<KeyPair> {
  const cwd = await makeScratchFolder();
  try {
    const args = ["-q", "-t", "ed25519", "-N", "", "-C", "milbench", "-f", "key"];
    const { code, stderr } = await runTool("ssh-keygen", args, { cwd });
    if (code !== 0) throw new Error(`ssh-keygen failed: ${stderr}`);
    const read = (name: string) => readFile(inFolder(cwd, name), "utf8");
    return { privateKey: await read("key"), publicKey: (await read("key.pub")).trim() };
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

/** A key as it was pasted, with its public half. */
export async function readKey(pasted: string): Promise<KeyPair> {
  const privateKey = `${pasted.trim().replace(/\r\n?/g, "\n")}\n`;
  const { code, stdout } = await runWithKey(privateKey, ["ssh-add", "-L"]);
  if (code === 0) return { privateKey, publicKey: `${stdout.toString().split(/\s/, 2).join(" ")} milbench` };
  const message =
    "That is not a private key without a passphrase. Paste the whole file, or leave this empty and MilBench makes a key.";
  throw invalidField("privateKey", message);
}

/** As `ssh-keygen -l` prints it. */
export function fingerprintOf(hostKey: string): string {
  const key = Buffer.from(hostKey.split(" ")[1] ?? "", "base64");
  return `SHA256:${createHash("sha256").update(key).digest("base64").replace(/=+$/, "")}`;
}

/**
 * The key that a hop shows now, as its type and its text. No credential is offered to it. Unlike
 * ssh-keyscan, `ssh` can go through a jump host and follows a site's configuration.
 */
export async function scanHostKey(target: SshTarget, hop: HopName, attended = false): Promise<string> {
  const seen = `${randomUUID()}.seen`;
  const options = [
    "StrictHostKeyChecking=accept-new",
    `UserKnownHostsFile=${seen}`,
    "GlobalKnownHostsFile=/dev/null",
    "PreferredAuthentications=none",
  ];
  const { complaints } = await dial(target, hop, options, attended);
  const [, type, key] = (await takeFile(folderOf(target), seen)).split(/\s/);
  if (!type || !key) throw linkFailureFrom(complaints);
  return `${type} ${key}`;
}
