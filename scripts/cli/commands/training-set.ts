import { type Command, InvalidArgumentError, Option } from "commander";
import { FORMATS } from "@/lib/core/training-data/formats";
import type { Source } from "@/lib/core/training-data/recipe";
import { examples } from "@/scripts/cli/examples";
import { wholeNumber } from "@/scripts/cli/flags";

const load = () => import("@/scripts/cli/training-sets");

function ratios(text: string): number[] {
  if (/^\d+(\.\d+)?(:\d+(\.\d+)?)+$/.test(text)) return text.split(":").map(Number);
  throw new InvalidArgumentError("Write one number for each source, such as 5:3.");
}

function percent(text: string): number {
  if (/^\d+(\.\d+)?%?$/.test(text)) return Number.parseFloat(text);
  throw new InvalidArgumentError("Write it in percent, such as 5.");
}

function addBuild(group: Command): void {
  // One list for the three flags, as a ratio follows the order in which they were typed.
  const sources: Source[] = [];
  const source = (type: Source["type"]) => (text: string) => {
    const [, name = text, count] = /^(.+)=(\d+)$/.exec(text) ?? [];
    return sources.push({ type, name, count: count === undefined ? undefined : Number(count) });
  };
  group
    .command("build")
    .description("mix, clean and gate sources into a set that never changes")
    .requiredOption("--name <name>", "the set's name")
    .option("--pairs <name[=count]>", "synthetic pairs (may repeat)", source("pairs"))
    .option(
      "--dataset <name[=count]>",
      "imported instruction or preference data (may repeat)",
      source("dataset"),
    )
    .option(
      "--corpus <name[=count]>",
      "a corpus's cleaned text, for continued pretraining (may repeat)",
      source("corpus"),
    )
    .option("--ratio <a:b>", "the sources' parts, in the order given", ratios)
    .option("--validation <percent>", "the share set aside, by document (default: 5)", percent)
    .option("--seed <n>", "for the draw and the shuffle (default: 1234)", wholeNumber(0))
    .option("--own-name <text>", "keep replies in which the assistant gives this as its name or maker")
    .option("--json", "print the report as JSON")
    .addHelpText(
      "after",
      "\nExamples:\n  milbench training-set build --name v3 --pairs doctrine-qa --dataset alpaca --ratio 5:3" +
        "\n  milbench training-set build --name pretraining --corpus doctrine",
    )
    .action(async (flags) => (await load()).buildSet(sources, flags));
}

export function addTrainingSetCommands(program: Command): void {
  const group = program
    .command("training-set")
    .description("import training data, and build and export sets")
    .addHelpText("after", examples("training-set build --name v3 --pairs doctrine-qa"));
  group
    .command("import")
    .description("store Alpaca, ShareGPT, messages, preference or text rows as a source")
    .addHelpText("after", examples("training-set import alpaca.json --name alpaca"))
    .argument("<path>", "a file, folder or zip, or a Hugging Face name")
    .requiredOption("--name <name>", "the name that --dataset takes")
    .option("--subset <name>", "the subset, where there are several")
    .action(async (path, flags) => (await load()).importData(path, flags));
  addBuild(group);
  group
    .command("export")
    .description("print one split, for Axolotl or as Parquet")
    .addHelpText("after", examples("training-set export v3 --split validation > validation.jsonl"))
    .argument("<name>")
    .addOption(
      new Option("--format <name>", "by default, the Axolotl format of the set's kind").choices(FORMATS),
    )
    .addOption(new Option("--split <name>", "by default, train").choices(["train", "validation"]))
    .action(async (name, flags) => (await load()).exportSet(name, flags));
  group
    .command("show")
    .description("print a set's report")
    .addHelpText("after", examples("training-set show v3"))
    .argument("<name>")
    .option("--json", "print it as JSON")
    .action(async (name, flags) => (await load()).showSet(name, flags));
  group
    .command("list")
    .description("list the sets")
    .addHelpText("after", examples("training-set list"))
    .option("--json", "print the list as JSON")
    .action(async (flags) => (await load()).listSets(flags));
  group
    .command("delete")
    .description("delete a set, and keep its sources")
    .addHelpText("after", examples("training-set delete v3"))
    .argument("<name>")
    .action(async (name) => (await load()).deleteSet(name));
}
