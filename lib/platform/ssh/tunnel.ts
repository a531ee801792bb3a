import type { Socket } from "node:net";
import { LinkFailure } from "./link-failure";
import { connectSocket, ensureLogin, overLogin } from "./shared-login";
import { folderOf, inFolder, type SshTarget, shortHash } from "./target";

const forwarding = new Map<string, Promise<void>>();

async function forward(target: SshTarget, name: string, node: string, port: number): Promise<void> {
  await ensureLogin(target);
  const { code, stderr } = await overLogin(
    target,
    ["-O", "forward", "-L", `./${name}:[${node}]:${port}`],
    [],
  );
  if (code !== 0) throw new LinkFailure("unreachable", stderr.trim());
}

/**
 * A connection to a port on one of a cluster's nodes. The tunnel's near end is a socket in a private folder,
 * not a port that this host's other users could reach, and is made again whenever it is found dead.
 */
export async function connectThrough(target: SshTarget, node: string, port: number): Promise<Socket> {
  const name = shortHash([node, port], 10);
  const path = inFolder(folderOf(target), name);
  const open = await connectSocket(path);
  if (open) return open;
  const shared =
    forwarding.get(path) ?? forward(target, name, node, port).finally(() => forwarding.delete(path));
  forwarding.set(path, shared);
  await shared;
  const socket = await connectSocket(path);
  if (!socket) throw new LinkFailure("unreachable", "The tunnel closed as soon as it was opened.");
  return socket;
}
