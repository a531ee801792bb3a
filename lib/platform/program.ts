import path from "node:path";

/** Set by the `milbench` launcher. Unset when the source runs directly, as under the tests. */
const builtRoot = process.env.MILBENCH_PROGRAM;

/** A file that ships with the program, such as a task or a migration. */
export function programPath(...parts: string[]): string {
  return path.join(/* turbopackIgnore: true */ builtRoot ?? process.cwd(), ...parts);
}

/** The arguments with which Node runs one of the entry points in scripts/ as a child process. */
export function entryArguments(entry: "worker" | "runner"): string[] {
  return builtRoot
    ? [programPath("dist", `${entry}.js`)]
    : ["--import", "tsx", programPath("scripts", `${entry}.ts`)];
}
