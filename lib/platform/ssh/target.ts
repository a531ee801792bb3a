import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import type { clusters, SshHop } from "@/db/schema/clusters";
import { Refusal } from "@/lib/core/errors";
import { quoteWords } from "@/lib/core/slurm/shell";
import { sha256 } from "@/lib/core/text/sha256";
import { environment } from "@/lib/platform/environment";

export type SshTarget = Pick<
  typeof clusters.$inferSelect,
  "id" | "access" | "login" | "jump" | "encryptedKey" | "settings"
>;
export type HopName = "login" | "jump";

/** macOS allows a socket's path 104 bytes, of which the names inside the folder take 12. */
const LONGEST_FOLDER = 90;

// OpenSSH keeps the first value that it reads, so these outrank a site's own configuration.
const EVERY_HOP = `StrictHostKeyChecking yes
NoHostAuthenticationForLocalhost no
VerifyHostKeyDNS no
CheckHostIP no
UpdateHostKeys no
HashKnownHosts no
ConnectTimeout 15
ServerAliveInterval 15
ServerAliveCountMax 3
ForwardAgent no
ForwardX11 no
RequestTTY no
RemoteCommand none
ControlPath none
LogLevel ERROR`;

function configuration({ access }: SshTarget): string {
  const particular =
    access === "site"
      ? // Hops that only the site's configuration names are checked against the site's own list.
        [
          "UserKnownHostsFile known_hosts ~/.ssh/known_hosts",
          `Include "${environment().MILBENCH_SSH_CONFIG}" /etc/ssh/ssh_config`,
        ]
      : ["UserKnownHostsFile known_hosts", "GlobalKnownHostsFile /dev/null", "IdentityFile none"];
  return `${[EVERY_HOP, ...particular].join("\n")}\n`;
}

export const shortHash = (value: unknown, length: number) => sha256(JSON.stringify(value)).slice(0, length);

/** Named after all that decides whom it signs in to, so that a changed cluster never uses an old login. */
export function folderOf({ id, access, login, jump, encryptedKey }: SshTarget): string {
  const name = shortHash([os.hostname(), id, access, login, jump, encryptedKey], 12);
  const folder = path.join(/* turbopackIgnore: true */ environment().MILBENCH_HOME, "ssh", name);
  if (Buffer.byteLength(folder) <= LONGEST_FOLDER) return folder;
  throw new Refusal("invalid", "The data folder's path is too long for SSH's sockets. Use a shorter one.");
}

export const inFolder = (folder: string, name: string) => path.join(/* turbopackIgnore: true */ folder, name);

/** Writes the folder in which `ssh` runs. It holds no secret but the sockets of an open login. */
export function prepareFolder(target: SshTarget): string {
  const folder = folderOf(target);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const known = (["login", "jump"] as const).map((hop) =>
    target[hop]?.hostKey ? `milbench-${hop} ${target[hop].hostKey}\n` : "",
  );
  const files = {
    known_hosts: known.join(""),
    attended: configuration(target),
    unattended: `BatchMode yes\n${configuration(target)}`,
  };
  for (const [name, text] of Object.entries(files)) {
    // Another process may be reading it.
    const draft = inFolder(folder, `${name}.${process.pid}`);
    writeFileSync(draft, text, { mode: 0o600 });
    renameSync(draft, inFolder(folder, name));
  }
  return folder;
}

export function hopOf(target: SshTarget, name: HopName): SshHop {
  const hop = target[name];
  if (hop) return hop;
  const lack = name === "jump" ? "has no jump host" : "is registered without SSH. Submit its jobs by hand";
  throw new Refusal("conflict", `This cluster ${lack}.`);
}

/** The arguments that take `ssh` to a hop. The jump host's complaints go to the file `jumpLog`. */
export function routeTo(target: SshTarget, name: HopName, jumpLog: string, attended = false): string[] {
  const { host, port, user } = hopOf(target, name);
  const through =
    name === "login" && target.jump
      ? quoteWords(["ssh", "-E", jumpLog, "-W", "[%h]:%p", ...routeTo(target, "jump", jumpLog, attended)])
      : null;
  return [
    ...["-F", attended ? "attended" : "unattended", "-o", `HostKeyAlias=milbench-${name}`],
    ...(port ? ["-p", String(port)] : []),
    ...(user ? ["-l", user] : []),
    ...(through ? ["-o", `ProxyCommand=${through}`] : []),
    ...["--", host],
  ];
}
