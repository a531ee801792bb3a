import { type Command, Option } from "commander";
import { CATEGORIES } from "@/lib/core/synthesis/categories";
import { PRESET_NAMES } from "@/lib/core/synthesis/presets";
import { examples } from "@/scripts/cli/examples";
import { repeated, wholeNumber } from "@/scripts/cli/flags";

const load = () => import("@/scripts/cli/synthesize");

export function addSynthesisCommands(program: Command): void {
  const preset = () =>
    new Option("--preset <name>", "the prompts and rules to start from")
      .choices(PRESET_NAMES)
      .default("army");
  program
    .command("synthesize")
    .description("turn a corpus into judged questions and answers")
    .argument("[corpus]", "the corpus's name")
    .option("--name <name>", "the name of the new set of pairs")
    .addOption(
      new Option("--try", "convert five chunks, show them, and estimate the whole job").conflicts([
        "resume",
        "out",
      ]),
    )
    .option("--url <url>", "the generator's server; its key, if any, is MILBENCH_API_KEY")
    .option("--model <name>", "the generator's name on that server or, without --url, in the portal")
    .addOption(
      new Option("--local <model>", "a generator for the built-in runner").conflicts(["url", "model"]),
    )
    .option("--judge <name>", "the judge, if not the generator")
    .option("--judge-url <url>", "the judge's server, if it is not registered")
    .option("--category <name>", `${CATEGORIES.join(", ")} (may repeat; all by default)`, repeated)
    .option("--type <type>", "only this type of publication, such as AR (may repeat)", repeated)
    .option("--target <n>", "stop at this many accepted pairs", wholeNumber(1))
    .option("--attempts <n>", "tries for each chunk and category (default: 3)", wholeNumber(1))
    .option("--max-tokens <n>", "the longest reply of the generator (default: 512)", wholeNumber(1))
    .addOption(preset())
    .option("--prompts <file>", "edited prompts, as `milbench pairs prompts` prints them")
    .option("--out <file>", "also write the accepted pairs as JSON Lines")
    .option("--resume <name>", "go on with a set, and ask again where the server failed")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      "\nExamples:\n  milbench synthesize doctrine --url http://localhost:8000 --model my-model --try" +
        "\n  milbench synthesize doctrine --model my-model --name doctrine-qa --target 10000",
    )
    .action(async (corpus, flags) => (await load()).synthesize(corpus, flags));

  const pairs = program
    .command("pairs")
    .description("list and export sets of synthetic pairs")
    .addHelpText("after", examples("pairs list"));
  pairs
    .command("list")
    .description("list the sets")
    .addHelpText("after", examples("pairs list --json"))
    .option("--json", "print them as JSON")
    .action(async (flags) => (await load()).listSets(flags));
  pairs
    .command("export <name>")
    .description("print a set's accepted pairs as JSON Lines")
    .addHelpText("after", examples("pairs export doctrine-qa > pairs.jsonl"))
    .action(async (name) => (await load()).exportSet(name));
  pairs
    .command("prompts")
    .description("print a preset's prompts as YAML, to edit for --prompts")
    .addHelpText("after", examples("pairs prompts > prompts.yml"))
    .addOption(preset())
    .action(async (flags) => (await import("@/scripts/cli/prompt-file")).printPrompts(flags.preset));
}
