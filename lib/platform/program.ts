import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

/** Set by the `milbench` launcher. Unset when the source runs directly, as under the tests. */
const builtRoot = process.env.MILBENCH_PROGRAM;

/** A file that ships with the program, such as a task or a migration. */
export function programPath(...parts: string[]): string {
  return path.join(/* turbopackIgnore: true */ builtRoot ?? process.cwd(), ...parts);
}

/** A model or dataset that an offline bundle brought with the program. */
export const carriedPath = (...parts: string[]) => programPath("carried", ...parts);

/** Changes with any of the program's code, as the command's file names its parts by their hashes. */
export function programBuild(): string {
  return builtRoot
    ? fs.readFileSync(programPath("dist", "cli.js"), "utf8")
    : `source ${performance.timeOrigin}`;
}

/** Code for a worker thread to evaluate, which runs one of the entry points in scripts/. */
export function threadSource(entry: "arithmetic" | "document-reader"): string {
  const load = (...parts: string[]) => `import(${JSON.stringify(pathToFileURL(programPath(...parts)))})`;
  return builtRoot
    ? load("dist", `${entry}.js`)
    : `import("tsx/esm/api").then((tsx) => (tsx.register(), ${load("scripts", `${entry}.ts`)}))`;
}

/** The arguments with which Node runs one of the entry points in scripts/ as a child process. */
export function entryArguments(entry: "worker" | "runner"): string[] {
  return builtRoot
    ? [programPath("dist", `${entry}.js`)]
    : ["--import", "tsx", programPath("scripts", `${entry}.ts`)];
}
