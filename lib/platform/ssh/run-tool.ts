import { spawn } from "node:child_process";
import { pipeline } from "node:stream/promises";
import { Refusal } from "@/lib/core/errors";

const MAX_OUTPUT_BYTES = 64 * 2 ** 20;
/** What OpenSSH needs to find a site's agent, tickets and helpers. MilBench's own secrets stay behind. */
const PASSED_ON = /^(PATH|HOME|USER|LOGNAME|TERM|TMPDIR|SSH_AUTH_SOCK|XDG_RUNTIME_DIR|KRB5\w*)$/;

export interface ToolOptions {
  cwd?: string;
  input?: Iterable<string | Uint8Array> | AsyncIterable<Uint8Array>;
  signal?: AbortSignal;
  /** 0 for none. */
  timeoutMs?: number;
  /** Lets it ask questions on this process's terminal. */
  attended?: boolean;
}

export interface ToolResult {
  /** Null if it had to be stopped. */
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Runs one of OpenSSH's programs, without a shell. */
export async function runTool(tool: string, args: string[], options: ToolOptions = {}): Promise<ToolResult> {
  const { cwd, input = [], signal, timeoutMs = 60_000, attended = false } = options;
  signal?.throwIfAborted();
  const inherited = Object.entries(process.env).filter(([name]) => PASSED_ON.test(name));
  // A proxy command runs in $SHELL, which a service's account may lack.
  const env = { ...Object.fromEntries(inherited), SHELL: "/bin/sh", SSH_ASKPASS_REQUIRE: "never" };
  const child = spawn(tool, args, { cwd, env: env as unknown as NodeJS.ProcessEnv, detached: !attended });

  let stopped = false;
  const stop = () => {
    stopped = true;
    child.kill();
    // A shared login holds these open for as long as the remote command runs.
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  };
  const deadline = timeoutMs ? setTimeout(stop, timeoutMs) : undefined;
  signal?.addEventListener("abort", stop);

  let size = 0;
  const [stdout = [], stderr = []] = [child.stdout, child.stderr].map((stream) => {
    const chunks: Buffer[] = [];
    stream.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_OUTPUT_BYTES) stop();
      else chunks.push(chunk);
    });
    return chunks;
  });

  // A tool that stops reading says why itself. Only the source's own failure is ours to report.
  let unreadable: unknown;
  async function* source() {
    const pieces = (async function* () {
      yield* input;
    })();
    const fail = (error: unknown) => {
      unreadable = error;
      stop();
      return undefined;
    };
    try {
      for (let next = await pieces.next().catch(fail); next && !next.done; ) {
        yield next.value;
        next = await pieces.next().catch(fail);
      }
    } finally {
      await pieces.return();
    }
  }
  pipeline(source, child.stdin).catch(() => {});

  try {
    const code = await new Promise<number | null>((resolve, reject) => {
      child.once("close", resolve).once("error", (cause) => {
        const message = `${tool} could not be run. Install OpenSSH's client on every host that runs MilBench.`;
        reject(new Refusal("unavailable", message, { cause }));
      });
    });
    signal?.throwIfAborted();
    if (unreadable) throw unreadable;
    const complaints = Buffer.concat(stderr).toString();
    return { code: stopped ? null : code, stdout: Buffer.concat(stdout), stderr: complaints };
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener("abort", stop);
  }
}

/** Runs a command beside an agent that holds the key for a short while, so that it is never in a file. */
export function runWithKey(privateKey: string, command: string[], options: ToolOptions = {}) {
  const lifetime = options.attended ? "300" : "60";
  const args = ["-t", lifetime, "sh", "-c", 'ssh-add -q - && exec "$@"', "sh", ...command];
  return runTool("ssh-agent", args, { ...options, input: [privateKey] });
}
