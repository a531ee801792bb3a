import { type Command, Option } from "commander";
import { METHODS } from "@/lib/core/scoring/methods";
import { repeated, wholeNumber } from "@/scripts/cli/flags";

export function addEvalCommand(program: Command): void {
  program
    .command("eval")
    .description("evaluate a model, and store every answer")
    .option("--url <url>", "the model's server, with or without /v1; its key, if any, is MILBENCH_API_KEY")
    .option(
      "--model <name>",
      "the model's name on that server or, without --url, in the portal (may repeat)",
      repeated,
    )
    .addOption(
      new Option(
        "--local <model>",
        "a Hugging Face name, folder or GGUF file for the built-in runner",
      ).conflicts("url"),
    )
    .option("--task <task>", "a task's name or YAML file (may repeat)", repeated)
    .option("--data <path>", "a file or folder that stands in for the task's dataset")
    .option("--limit <n>", "ask a seeded sample of this size, spread over subjects", wholeNumber(1))
    .option("--shots <n>", "the number of examples, instead of the task's own", wholeNumber(0))
    .addOption(
      new Option("--method <name>", "how to score, instead of the automatic choice").choices(METHODS),
    )
    .option("--chat", "send chat messages")
    .option("--no-chat", "send exact text")
    .option("--rotate", "also ask each question with its options in every rotation")
    .option("--corpus <name>", "also run each task with passages retrieved from this corpus")
    .option("--passages <n>", "how many for each question (default: 3)", wholeNumber(1))
    .option("--judge <model>", "the registered model that grades tasks which need a judge")
    .option("--judge-url <url>", "the judge's server, if it is not registered")
    .option("--concurrency <n>", "requests in flight, instead of following the server", wholeNumber(1))
    .option("--samples <file>", "write every question and answer as JSON Lines")
    .option("--resume <id>", "go on with an evaluation, and ask again what got no reply")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      "\nExamples:\n  milbench eval --local HuggingFaceTB/SmolLM2-135M-Instruct --task doctrine-sample" +
        "\n  milbench eval --url http://localhost:8080 --model my-model --task mmlu --limit 500",
    )
    .action(async (flags) => (await import("@/scripts/cli/evaluate")).evaluate(flags));
}
