import { setTimeout as sleep } from "node:timers/promises";
import { LinkFailure } from "./link-failure";
import type { ToolOptions } from "./run-tool";
import { ensureLogin, overLogin } from "./shared-login";
import type { SshTarget } from "./target";

/** What a login's start-up files print comes before this line. */
const BEGIN = "\n--- MilBench ---\n";
const LINK_FAILED = 255;
const TRIES_FOR_A_CHANNEL = 60;

export interface RemoteOptions extends Pick<ToolOptions, "signal" | "timeoutMs"> {
  /** Called for each try, since a stream can be read only once. */
  input?: () => ToolOptions["input"];
}

/** One line that means the same to every login shell, csh included. The script cannot exit with 255. */
function commandFor(script: string): string {
  const framed = `printf '${BEGIN}'; printf '${BEGIN}' >&2
(
${script}
)
status=$?; exit $((status == ${LINK_FAILED} ? ${LINK_FAILED - 1} : status))`;
  return `bash -lc 'exec bash -c "$(echo ${Buffer.from(framed).toString("base64")} | base64 -d)"'`;
}

/** Runs bash on the login node, where other users can read the script: a secret belongs in its input. */
export async function runRemote(target: SshTarget, script: string, { input, ...how }: RemoteOptions = {}) {
  for (let tries = 1; ; tries++) {
    await ensureLogin(target);
    const options = { ...how, input: input?.() };
    const { code, stdout, stderr } = await overLogin(target, ["-T"], [commandFor(script)], options);
    const begins = stdout.indexOf(BEGIN);
    if (code === null) throw new LinkFailure("unreachable", "It did not answer in time.");
    if (code !== LINK_FAILED && begins >= 0) {
      return {
        code,
        stdout: stdout.subarray(begins + BEGIN.length),
        stderr: stderr.split(BEGIN).pop() ?? "",
      };
    }
    // By default sshd runs ten commands at once on one login, and has not started this one.
    if (!/Session open refused/.test(stderr) || tries === TRIES_FOR_A_CHANNEL) {
      throw new LinkFailure("unreachable", stderr.replace(BEGIN, "").trim().slice(-500));
    }
    await sleep(100 + Math.random() * 50 * tries, undefined, { signal: how.signal });
  }
}
