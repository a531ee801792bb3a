import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { Refusal } from "@/lib/core/errors";
import type { Launcher } from "./launcher";

/** Makes an empty server's files. They get the name `data` only once they are whole. */
export async function createData(folder: string, { major, seen, launch }: Launcher, password: string) {
  const draft = path.join(folder, "data.draft");
  const passwordFile = path.join(folder, "password");
  fs.rmSync(draft, { recursive: true, force: true });
  fs.writeFileSync(passwordFile, password, { mode: 0o644 });
  // Byte order for sorting, and Unicode for letter case in searches.
  const locale =
    major >= 17
      ? ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
      : [`--lc-ctype=${process.platform === "darwin" ? "en_US" : "C"}.UTF-8`];
  const options = ["-D", seen("data.draft"), "-U", "milbench", "-E", "UTF8", "--locale=C", ...locale];
  const auth = ["--auth=scram-sha-256", `--pwfile=${seen("password")}`];
  const initdb = launch("initdb", [...options, ...auth], { output: "pipe" });
  initdb.stdout?.resume();
  const [reason, [code]] = await Promise.all([
    initdb.stderr && text(initdb.stderr),
    once(initdb, "close"),
  ]).finally(() => fs.rmSync(passwordFile));
  if (code !== 0) throw new Refusal("unavailable", `PostgreSQL could not be set up in ${folder}: ${reason}`);
  fs.renameSync(draft, path.join(folder, "data"));
}
