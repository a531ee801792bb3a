import { once } from "node:events";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "@/lib/core/errors";
import { issueFirstAdministratorLink } from "@/lib/features/accounts";
import { environment, portalUrl } from "@/lib/platform/environment";
import { openInstallation } from "@/lib/platform/installation";
import { entryArguments, programPath } from "@/lib/platform/program";
import { recordServedUrl } from "@/lib/platform/served-url";
import { stopRequested } from "./stop-signal";
import { supervise } from "./supervise";

const EXIT_WITH_PARENT = 'data:text/javascript,process.on("disconnect", () => process.exit(0))';

async function requireFreePort(host: string, port: number): Promise<void> {
  const listener = net.createServer().listen(port, host);
  await once(listener, "listening").catch((cause) => {
    const problem = `Port ${port} on ${host} cannot be used (${cause.code}).`;
    throw new Refusal("conflict", `${problem} Stop what is using it, or set PORT to another.`, { cause });
  });
  await once(listener.close(), "close");
}

async function untilListening(host: string, port: number, signal: AbortSignal): Promise<void> {
  for (let waited = 0; !signal.aborted; waited += 50) {
    const socket = net.connect(port, host);
    const connected = await once(socket, "connect").catch(() => false);
    socket.destroy();
    if (connected) return;
    if (waited > 60_000)
      throw new Refusal("unavailable", "The web server did not start. Its messages are above.");
    await sleep(50);
  }
}

/** Runs the database, the portal and one worker until it is told to stop. */
export async function serve(): Promise<void> {
  const stop = stopRequested();
  const { MILBENCH_HOME, MILBENCH_HOST, PORT } = environment();
  await requireFreePort(MILBENCH_HOST, PORT);
  const installation = await openInstallation();
  const env = { ...process.env, MILBENCH_HOME, DATABASE_URL: installation.databaseUrl };
  const webEnv = { ...env, HOSTNAME: MILBENCH_HOST, PORT: String(PORT), NEXT_TELEMETRY_DISABLED: "1" };
  const children = [
    supervise("web", ["--import", EXIT_WITH_PARENT, programPath("dist", "web", "server.js")], webEnv),
    supervise("worker", entryArguments("worker"), env),
  ];
  try {
    await recordServedUrl();
    const link = await issueFirstAdministratorLink();
    await untilListening(MILBENCH_HOST, PORT, stop.signal);
    console.log(`\nMilBench is running at ${portalUrl()} (data in ${MILBENCH_HOME}). Ctrl-C stops it.`);
    if (link) console.log(`\nCreate the first administrator with this one-time link:\n\n  ${link}\n`);
    await stop.done;
  } finally {
    await Promise.all(children.map((child) => child.stop()));
    await installation.close();
  }
}
