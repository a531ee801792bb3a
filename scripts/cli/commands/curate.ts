import { type Command, Option } from "commander";
import { repeated, wholeNumber } from "@/scripts/cli/flags";

export function addCurateCommand(program: Command): void {
  program
    .command("curate")
    .description("cut a dataset down to a representative one, whose rows also have a topic")
    .argument("<dataset>", "the name of an imported dataset")
    .requiredOption("--text <column>", "the column to find topics in (may repeat)", repeated)
    .requiredOption("--size <n>", "the number of records to select", wholeNumber(1))
    .requiredOption("--name <name>", "the name of the new dataset, and of its task")
    .addOption(
      new Option("--selection <rule>", "by default, proportional").choices(["proportional", "round-robin"]),
    )
    .option("--balance-labels", "take equally many of each answer label")
    .option("--label <column>", "the column of labels (default: the task's answer)")
    .option("--topics <n>", "the most topics, outliers included (default: 20)", wholeNumber(2))
    .option("--seed <n>", "for the topics and the draw (default: 1234)", wholeNumber(0))
    .option("--seed-topic <keywords>", "comma-separated keywords that guide one topic (may repeat)", repeated)
    .addOption(
      new Option("--preset <name>", "a set of seed topics: army is the paper's eight").choices(["army"]),
    )
    .addOption(
      new Option(
        "--non-ascii <rule>",
        "drop such records as the paper does, only after folding quotes and dashes (the default), or never",
      ).choices(["drop", "fold", "keep"]),
    )
    .option("--keep-blanks", "keep records with ten or more underscores")
    .option("--keep-duplicates", "keep records that repeat an earlier one")
    .option("--split <name>", "by default the one that the task scores, or else test, or else the largest")
    .option("--task <name>", "the task to copy, where several read the dataset")
    .option("--url <url>", "a registered embeddings server, in place of the built-in model")
    .option("--model <name>", "that server's model")
    .option("--json", "print the report as JSON")
    .addHelpText(
      "after",
      "\nExamples:\n  milbench curate exams --text question --size 1000 --name exams-1k" +
        "\n  milbench curate ssb-full --text sentence1 --text sentence2 --size 10000 --name ssb \\" +
        "\n    --preset army --non-ascii drop --selection round-robin",
    )
    .action(async (dataset, flags) => (await import("@/scripts/cli/curate")).curate(dataset, flags));
}
