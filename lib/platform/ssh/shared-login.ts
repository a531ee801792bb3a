import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile, rm, stat, writeFile } from "node:fs/promises";
import net from "node:net";
import { decrypt } from "@/lib/platform/secrets";
import { LinkFailure, linkFailureFrom } from "./link-failure";
import { runTool, runWithKey, type ToolOptions } from "./run-tool";
import { folderOf, type HopName, hopOf, inFolder, prepareFolder, routeTo, type SshTarget } from "./target";

const SOCKET = "login";
const REFUSED = "refused";
const IDLE_SECONDS = 600;
/** Sites lock an account, or bar its address, after repeated failures to sign in. */
const POLLS_BETWEEN_SIGN_INS = 20;

const opening = new Map<string, Promise<void>>();

export async function connectSocket(path: string): Promise<net.Socket | null> {
  const socket = net.connect(path);
  return once(socket, "connect").then(
    () => socket,
    () => null,
  );
}

export async function takeFile(folder: string, name: string): Promise<string> {
  const text = await readFile(inFolder(folder, name), "utf8").catch(() => "");
  await rm(inFolder(folder, name), { force: true });
  return text;
}

/** Makes a new connection to a hop, with these options, and runs nothing of note there. */
export async function dial(target: SshTarget, hop: HopName, options: string[], attended: boolean) {
  const cwd = prepareFolder(target);
  const jumpLog = `${randomUUID()}.log`;
  const route = routeTo(target, hop, jumpLog, attended);
  const args = [...options.flatMap((option) => ["-o", option]), ...route, "true"];
  const how = { cwd, attended, timeoutMs: attended ? 0 : undefined };
  const { code, stderr } = await (target.encryptedKey
    ? runWithKey(decrypt(target.encryptedKey), ["ssh", ...args], how)
    : runTool("ssh", args, how));
  return { code, complaints: `${await takeFile(cwd, jumpLog)}\n${stderr}` };
}

/** Runs `ssh` on the open login. Without one it fails, rather than making a connection of its own. */
export function overLogin(target: SshTarget, flags: string[], command: string[], options?: ToolOptions) {
  const args = ["-F", "/dev/null", "-S", SOCKET, "-o", "ProxyCommand=false", ...flags, "cluster", ...command];
  return runTool("ssh", args, { ...options, cwd: folderOf(target) });
}

async function isOpen(target: SshTarget): Promise<boolean> {
  const socket = await connectSocket(inFolder(folderOf(target), SOCKET));
  socket?.destroy();
  return socket !== null;
}

/** Opens the login that every process on this host shares. One that a person opens is kept open. */
export async function signIn(target: SshTarget, attended = false): Promise<void> {
  if (!hopOf(target, "login").hostKey || (target.jump && !target.jump.hostKey)) {
    throw new LinkFailure("host-key", "", "An administrator must first confirm the cluster's fingerprint.");
  }
  const options = [
    `ControlPath=${SOCKET}`,
    "ControlMaster=auto",
    `ControlPersist=${attended ? "yes" : IDLE_SECONDS}`,
    "ClearAllForwardings=yes",
    "StreamLocalBindUnlink=yes",
  ];
  const { code, complaints } = await dial(target, "login", options, attended);
  const marker = inFolder(folderOf(target), REFUSED);
  if (code === 0) return rm(marker, { force: true });
  const failure = linkFailureFrom(complaints);
  if (failure.kind === "needs-sign-in") await writeFile(marker, "");
  throw failure;
}

export async function ensureLogin(target: SshTarget): Promise<void> {
  const folder = folderOf(target);
  const open = async () => {
    if (await isOpen(target)) return;
    const refused = await stat(inFolder(folder, REFUSED)).catch(() => null);
    const waitMs = POLLS_BETWEEN_SIGN_INS * target.settings.pollSeconds * 1000;
    if (refused && Date.now() - refused.mtimeMs < waitMs) throw new LinkFailure("needs-sign-in");
    await signIn(target);
  };
  const shared = opening.get(folder) ?? open().finally(() => opening.delete(folder));
  opening.set(folder, shared);
  await shared;
}

/** Ends this host's login and its tunnels. */
export async function signOut(target: SshTarget): Promise<void> {
  if (await isOpen(target)) await overLogin(target, ["-O", "exit"], []);
  await rm(folderOf(target), { recursive: true, force: true });
}
