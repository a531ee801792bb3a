import { Command } from "commander";
import { messageOf } from "@/lib/core/errors";
import { repeated } from "@/scripts/cli/flags";
import { BUNDLE_NAME, makeBundle } from "./make-bundle";

const TASKS = ["mmlu", "truthfulqa"];
const MODELS = ["HuggingFaceTB/SmolLM2-135M-Instruct"];

const command = new Command("npm run bundle --")
  .description("Make one file that installs MilBench on a machine like this one, with no internet.")
  .option(
    "--task <name[=path]>",
    `a shipped task whose data to carry, from the Hub or the path (may repeat; default: ${TASKS.join(", ")})`,
    repeated,
  )
  .option("--model <name>", `a Hub model for the built-in runner (may repeat; default: ${MODELS})`, repeated)
  .option("--program-only", "leave out the default tasks, the default model and the embedder")
  .option("--out <file>", "the file to write", `${BUNDLE_NAME}.tar`)
  .addHelpText("after", "\nExample:\n  npm run bundle -- --task mmlu=/data/mmlu --task gsm8k")
  .parse();

const { task, model, programOnly, out } = command.opts();
await makeBundle(out, {
  tasks: task ?? (programOnly ? [] : TASKS),
  models: model ?? (programOnly ? [] : MODELS),
  embedder: !programOnly,
}).catch((error) => command.error(messageOf(error)));
console.log(`Wrote ${out} and ${out}.sha256.`);
process.exit();
