import { CommanderError } from "commander";
import { messageOf } from "@/lib/core/errors";
import { say } from "./output";
import { buildProgram } from "./program";

const BAD_INPUT = ["invalid", "not_found", "conflict", "too_large"];

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  say(`milbench: ${messageOf(error)}`);
  return BAD_INPUT.includes((error as { code?: string }).code ?? "") ? 2 : 1;
}

const program = buildProgram();

program.hook("preAction", async (_, command) => {
  // That one reports a bad setting among its findings.
  if (command.name() === "doctor") return;
  const [{ checkSettings }, { log, logCrashes }] = await Promise.all([
    import("@/lib/platform/check-settings"),
    import("@/lib/platform/log"),
  ]);
  logCrashes();
  for (const name of checkSettings()) log("warning", "setting.unknown", { name });
});

// A reader such as `head` may close the pipe early; the command still shuts down in order.
process.stdout.on("error", () => {});

await program.parseAsync().catch((error) => {
  process.exitCode = exitCodeFor(error);
});
// Idle connections would keep the process alive, so it ends itself once its output is written.
process.stdout.write("", () => process.exit());
