import { type Command, InvalidArgumentError, Option } from "commander";
import { examples } from "@/scripts/cli/examples";
import { wholeNumber } from "@/scripts/cli/flags";

const load = () => import("@/scripts/cli/datasets");

function tag(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!name || !value) throw new InvalidArgumentError("Write it as NAME=VALUE, such as course=MS200.");
  return { ...earlier, [name]: value };
}

const choice = (flags: string, description: string, choices: string[]) =>
  new Option(flags, description).choices(choices);

function addImport(dataset: Command): void {
  dataset
    .command("import")
    .description("store a dataset, or a question bank with a task of the same name")
    .argument("<path>", "a file, folder or zip, or a Hugging Face name such as cais/mmlu")
    .option("--name <name>", "the dataset's name; for the Hub, by default the one that tasks look for")
    .option("--public", "do not mark it close-hold")
    .addOption(new Option("--append", "add the rows to the dataset of that name").conflicts("replace"))
    .option("--replace", "make these rows the dataset's next version")
    .option("--split <name>", "the split that a lone file becomes, or the only one to take from several")
    .option("--subset <name>", "the subset, where there are several")
    .option("--revision <name>", "the Hub's branch, tag or commit")
    .option("--tag <name=value>", "add a column that a bank is also scored by (may repeat)", tag)
    .option("--examples", "reserve a bank's first five questions as unscored examples")
    .addOption(
      choice("--as <kind>", "read it as a question bank, or keep its rows as they are", ["bank", "rows"]),
    )
    .option("--format <name>", "a bank's format: spreadsheet, json, aiken, gift, moodle-xml, word or text")
    .option("--sheet <name>", "the one sheet of a workbook to read")
    .option("--question-column <name>", "the column that holds the question")
    .option("--option-columns <names>", "the options' columns in order, with commas", (text) =>
      text.split(","),
    )
    .option("--answer-column <name>", "the column that holds the key")
    .addOption(choice("--key-base <n>", "the number that stands for the first option", ["0", "1"]))
    .addOption(
      choice("--key-kind <kind>", "whether keys are the options' labels or their text", ["label", "text"]),
    )
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      "\nExamples:\n  milbench dataset import midterm.xlsx --name ms200 --tag course=MS200 --examples" +
        "\n  milbench dataset import cais/mmlu --subset all",
    )
    .action(async (path, flags) => (await import("@/scripts/cli/import-dataset")).importDataset(path, flags));
}

export function addDatasetCommands(program: Command): void {
  const dataset = program
    .command("dataset")
    .description("import, export and list datasets and question banks")
    .addHelpText("after", examples("dataset import midterm.xlsx --name ms200"));
  addImport(dataset);
  dataset
    .command("export")
    .description("print a dataset as JSON Lines")
    .addHelpText("after", examples("dataset export ms200 --split test > ms200.jsonl"))
    .argument("<name>")
    .option(
      "--split <name>",
      'one split, exactly as stored; without it, the rows of several gain a "split" key',
    )
    .option("--at <version>", "an earlier version's number", wholeNumber(1))
    .action(async (name, flags) => (await load()).exportDataset(name, flags));
  dataset
    .command("list")
    .description("list the datasets")
    .addHelpText("after", examples("dataset list"))
    .option("--json", "print the list as JSON")
    .action(async (flags) => (await load()).listDatasets(flags));
  dataset
    .command("hand-over")
    .description("make another evaluator a dataset's owner")
    .addHelpText("after", examples("dataset hand-over ms200 --to name@example.mil"))
    .argument("<name>")
    .requiredOption("--to <email>", "the new owner")
    .action(async (name, flags) => (await load()).handOver(name, flags));
}
