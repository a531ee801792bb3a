import { execFileSync, spawnSync } from "node:child_process";
import dgram from "node:dgram";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect } from "playwright/test";

const INSIDE = "--inside";
const LOCAL = ["127.0.0.1", "::1", "::ffff:127.0.0.1"];

/** Runs this script again in new network and mount namespaces, and returns only there. */
export function enterNamespace() {
  if (process.argv.includes(INSIDE)) return;
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1), INSIDE];
  process.exit(spawnSync("unshare", ["--net", "--mount", ...again], { stdio: "inherit" }).status ?? 1);
}

/** Leaves only loopback, no installed PostgreSQL, and a name server that notes each name and knows none. */
export async function closeNetwork(folder) {
  expect(Object.keys(os.networkInterfaces()), "a new namespace has no address").toEqual([]);
  execFileSync("ip", ["link", "set", "lo", "up"]);
  const files = {
    hosts: `127.0.0.1 localhost ${os.hostname()} ${os.hostname().split(".")[0]}\n`,
    "resolv.conf": "nameserver 127.0.0.1\n",
    "nsswitch.conf": "passwd: files\ngroup: files\nshadow: files\nhosts: files dns\n",
  };
  for (const [name, text] of Object.entries(files)) {
    fs.writeFileSync(path.join(folder, name), text);
    execFileSync("mount", ["--bind", path.join(folder, name), `/etc/${name}`]);
  }
  for (const hidden of ["/usr/lib/postgresql", "/run/nscd"].filter(fs.existsSync))
    execFileSync("mount", ["-t", "tmpfs", "hidden", hidden]);

  const names = [];
  const server = dgram.createSocket("udp4").on("message", (query, { port, address }) => {
    names.push(query.toString("latin1", 13, query.indexOf(0, 12)).replace(/[^\w-]/g, "."));
    // The question comes back marked as an answer: no such name.
    query.writeUInt16BE(0x8183, 2);
    server.send(query, port, address);
  });
  await once(server.bind(53, "127.0.0.1").unref(), "listening");
  return names;
}

/** Records the connections that a command and all its children try, and the programs that they run. */
export function createTrace(folder) {
  let count = 0;
  const lines = () =>
    fs.readdirSync(folder).flatMap((file) => fs.readFileSync(path.join(folder, file), "utf8").split("\n"));
  const connections = () =>
    lines().flatMap((line) => {
      const [, port, address] = /connect\(.*_port=htons\((\d+)\).*?"([^"]+)"/.exec(line) ?? [];
      return port ? { address, port } : [];
    });
  return {
    traced: (command) => [
      ...["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,execve", "-e", "signal=none"],
      ...["-o", path.join(folder, String(++count)), ...command],
    ],
    connections,
    /** A look-up is a connection to port 53. */
    outward: () => [
      ...new Set(
        connections()
          .filter(({ address, port }) => !LOCAL.includes(address) || port === "53")
          .map(({ address, port }) => `${address}:${port}`),
      ),
    ],
    programs: () => [...new Set(lines().flatMap((line) => /execve\("([^"]+)"/.exec(line)?.[1] ?? []))],
  };
}
