import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { Refusal } from "@/lib/core/errors";
import { type Binaries, findBinaries } from "./binaries";

// PostgreSQL refuses to run as root.
const NOBODY = 65_534;
const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
/** On Linux, a program can use a folder that was opened for it, even below one that it may not enter. */
const OPENED_FOLDER = "/proc/self/fd/3";

/** Runs PostgreSQL's programs as its own user. */
export interface Launcher {
  major: number;
  /** The path by which that user reaches a file in the server's folder. */
  seen(name: string): string;
  launch(program: string, args: string[], how: { output: "pipe" | number; detached?: boolean }): ChildProcess;
}

function withOpened<Result>(folder: string, work: (descriptor: number) => Result): Result {
  const descriptor = fs.openSync(folder, "r");
  try {
    return work(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

const outOfReach = (home: string) =>
  new Refusal(
    "invalid",
    `PostgreSQL does not run as root, and no other user can reach ${home}. ` +
      "Set MILBENCH_HOME to a folder whose parents everyone may enter, such as /var/lib/milbench.",
  );

/** Gives the folder to PostgreSQL's user, and returns the path by which that user reaches it. */
function letUserIn(home: string, folder: string): string {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!user.uid) return folder;
  fs.chmodSync(home, fs.statSync(home).mode | 0o011);
  fs.chownSync(folder, NOBODY, NOBODY);
  const reached = withOpened(folder, (opened) =>
    [folder, OPENED_FOLDER].find((seenAs) => {
      const stdio = ["ignore" as const, "ignore" as const, "ignore" as const, opened];
      return spawnSync("test", ["-d", seenAs, "-a", "-w", seenAs], { ...user, cwd: "/", stdio }).status === 0;
    }),
  );
  if (!reached) throw outOfReach(home);
  return reached;
}

/** `major` is the version that made the folder's data, if it has any. */
export function openLauncher(home: string, folder: string, major: number | undefined): Launcher {
  const seenAs = letUserIn(home, folder);
  let binaries: Binaries;
  try {
    binaries = findBinaries(home, user, major);
  } catch (error) {
    // The npm build runs from the data folder, by its real path.
    throw seenAs === folder ? error : outOfReach(home);
  }
  return {
    major: binaries.major,
    seen: (name) => path.join(/* turbopackIgnore: true */ seenAs, name),
    launch: (program, args, { output, detached }) =>
      withOpened(folder, (opened) =>
        spawn(path.join(binaries.folder, program), args, {
          ...user,
          cwd: "/",
          stdio: ["ignore", output, output, opened],
          detached,
        }),
      ),
  };
}
