import { Command, CommanderError } from "commander";
import { messageOf } from "@/lib/core/errors";
import manifest from "@/package.json";
import { addClusterCommands } from "./commands/cluster";
import { addCompareCommand } from "./commands/compare";
import { addCorpusCommands } from "./commands/corpus";
import { addCurateCommand } from "./commands/curate";
import { addDatasetCommands } from "./commands/dataset";
import { addEvalCommand } from "./commands/eval";
import { addModelCommands } from "./commands/model";
import { addOperatingCommands } from "./commands/operate";
import { addServeCommands } from "./commands/serve";
import { addServerCommands } from "./commands/server";
import { addSynthesisCommands } from "./commands/synthesize";
import { addTaskCommands } from "./commands/task";
import { addTokenCommands } from "./commands/token";
import { addTrainCommands } from "./commands/train";
import { addTrainingSetCommands } from "./commands/training-set";
import { addUserCommands } from "./commands/user";
import { say } from "./output";

const BAD_INPUT = ["invalid", "not_found", "conflict", "too_large"];

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  say(`milbench: ${messageOf(error)}`);
  return BAD_INPUT.includes((error as { code?: string }).code ?? "") ? 2 : 1;
}

const program = new Command("milbench")
  .description("Evaluate language models on your own domain.")
  .version(manifest.version)
  .showHelpAfterError("Add --help to see the options and an example.")
  .exitOverride();

addServeCommands(program);
addEvalCommand(program);
addCompareCommand(program);
addDatasetCommands(program);
addCurateCommand(program);
addCorpusCommands(program);
addTaskCommands(program);
addSynthesisCommands(program);
addTrainingSetCommands(program);
addTrainCommands(program);
addServerCommands(program);
addClusterCommands(program);
addModelCommands(program);
addUserCommands(program);
addTokenCommands(program);
addOperatingCommands(program);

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
