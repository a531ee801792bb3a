import { Refusal } from "@/lib/core/errors";
import { type RemoteOptions, runRemote, type SshTarget } from "@/lib/platform/ssh";

export interface RunOptions extends Omit<RemoteOptions, "input"> {
  input?: string;
}

/** Runs bash on the login node. Build the script with `sh`, which quotes its values. */
export async function run(target: SshTarget, script: string, { input, ...options }: RunOptions = {}) {
  const result = await runRemote(target, script, { ...options, input: () => (input ? [input] : []) });
  return { ...result, stdout: result.stdout.toString() };
}

export const lastLines = (text: string, count = 3) =>
  text.trim().split("\n").slice(-count).join(" ").slice(-600);

/** For a command on files, which fails only if the disk is full or the folder is not ours. */
export async function runOnFiles(
  target: SshTarget,
  script: string,
  options?: RemoteOptions,
): Promise<Buffer> {
  const { code, stdout, stderr } = await runRemote(target, `set -e; umask 077\n${script}`, options);
  if (code === 0) return stdout;
  const cause = lastLines(stderr, 1).split(": ").pop();
  throw new Refusal("conflict", `A file on the cluster could not be read or written: ${cause}.`);
}
