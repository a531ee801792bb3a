import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { Refusal } from "@/lib/core/errors";

/** How the private PostgreSQL is reached. */
export interface Access {
  port: number;
  password: string;
}

export const urlOf = ({ port, password }: Access) =>
  `postgres://milbench:${password}@127.0.0.1:${port}/postgres`;

const fileIn = (home: string) => path.join(home, "postgres.json");
const randomPort = () => randomInt(20_000, 30_000);

function writeAccess(home: string, access: Access): Access {
  const file = fileIn(home);
  fs.writeFileSync(`${file}.draft`, JSON.stringify(access), { mode: 0o600, flush: true });
  fs.renameSync(`${file}.draft`, file);
  return access;
}

/** A data folder that has no database yet is given a port and a password. */
export function readAccess(home: string, hasData: boolean): Access {
  const file = fileIn(home);
  if (fs.existsSync(file)) return JSON.parse(fs.readFileSync(file, "utf8"));
  if (hasData) throw new Refusal("invalid", `${file}, which holds the database's password, is missing.`);
  return writeAccess(home, { port: randomPort(), password: randomBytes(24).toString("hex") });
}

async function isFree(port: number): Promise<boolean> {
  const listener = net.createServer().listen(port, "127.0.0.1");
  return once(listener, "listening").then(
    () => once(listener.close(), "close").then(() => true),
    () => false,
  );
}

/** Moves to another port if something else has taken this one. */
export async function withFreePort(home: string, access: Access): Promise<Access> {
  let { port } = access;
  while (!(await isFree(port))) port = randomPort();
  return port === access.port ? access : writeAccess(home, { ...access, port });
}
