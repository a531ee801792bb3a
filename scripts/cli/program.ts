import { Command } from "commander";
import manifest from "@/package.json";
import { addBoardCommands } from "./commands/board";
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
import { examples } from "./examples";

export function buildProgram(): Command {
  const program = new Command("milbench")
    .description("Evaluate language models on your own domain.")
    .version(manifest.version)
    .showHelpAfterError("Add --help to see the options and an example.")
    .addHelpText(
      "after",
      examples("serve", "eval --local HuggingFaceTB/SmolLM2-135M-Instruct --task doctrine-sample"),
    )
    .exitOverride();

  addServeCommands(program);
  addEvalCommand(program);
  addCompareCommand(program);
  addBoardCommands(program);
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

  return program;
}
