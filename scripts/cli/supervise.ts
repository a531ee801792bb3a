import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { log } from "@/lib/platform/log";

const GRACE_MS = 15_000;

export interface Supervised {
  stop(): Promise<void>;
}

/** Keeps a Node process running. Its channel to this one closes if this one dies, which tells it to stop. */
export function supervise(name: string, args: string[], env: NodeJS.ProcessEnv): Supervised {
  let child: ChildProcess;
  let restart: NodeJS.Timeout | undefined;
  let stopping = false;
  function start() {
    child = spawn(process.execPath, args, { env, stdio: ["ignore", "ignore", "inherit", "ipc"] });
    child.once("exit", (code, signal) => {
      restart = setTimeout(() => {
        if (stopping) return;
        log("error", "process.restart", { name, code, signal });
        start();
      }, 1000);
    });
  }
  start();
  return {
    async stop() {
      stopping = true;
      clearTimeout(restart);
      if (child.exitCode !== null || child.signalCode !== null) return;
      const exited = once(child, "exit");
      const force = setTimeout(() => child.kill("SIGKILL"), GRACE_MS);
      if (child.connected) child.disconnect();
      await exited;
      clearTimeout(force);
    },
  };
}
