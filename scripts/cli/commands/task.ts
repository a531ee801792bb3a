import { type Command, Option } from "commander";
import { FORM_NAMES } from "@/lib/core/task-building/forms";
import { examples } from "@/scripts/cli/examples";
import { repeated, wholeNumber } from "@/scripts/cli/flags";

const actions = () => import("@/scripts/cli/task-actions");

export function addTaskCommands(program: Command): void {
  const task = program
    .command("task")
    .description("list, add, build, export and delete tasks")
    .addHelpText("after", examples("task show doctrine-sample"));
  task
    .command("list")
    .description("list the shipped and stored tasks, and what each needs")
    .addHelpText("after", examples("task list"))
    .option("--json", "print the result as JSON")
    .action(async (flags) => (await actions()).listTasks(flags));
  task
    .command("show <name>")
    .description("print a task's YAML, its versions and its first prompt")
    .addHelpText("after", examples("task show doctrine-sample"))
    .option("--json", "print the result as JSON")
    .action(async (name, flags) => (await actions()).showTask(name, flags));
  task
    .command("add <file>")
    .description("store a task or group file, with its members and the data files that it names")
    .option("--name <name>", "store it under this name instead of its own")
    .option("--public", "its data files are not close-hold")
    .option("--json", "print the result as JSON")
    .addHelpText("after", "\nExample:\n  milbench task add exams/land-navigation.yaml")
    .action(async (file, flags) => (await actions()).addTask(file, flags));
  task
    .command("build")
    .description("build close-hold tasks from a corpus's reserved documents, and measure their shortcuts")
    .argument("[corpus]", "the corpus's name")
    .option("--name <name>", "each task is named NAME-FORM (default: the corpus's name)")
    .option(
      "--form <name>",
      `${FORM_NAMES.join(", ")} (may repeat; default: mr and nsr, and with a model para and ssb)`,
      repeated,
    )
    .option("--size <n>", "the most questions in each task (default: 500)", wholeNumber(4))
    .option("--all-documents", "use documents that training sets may hold, too")
    .option(
      "--url <url>",
      "the generator's server, cleared for this build; its key, if any, is MILBENCH_API_KEY",
    )
    .option("--model <name>", "the generator's name on that server or, without --url, in the portal")
    .addOption(
      new Option("--local <model>", "a generator for the built-in runner").conflicts(["url", "model"]),
    )
    .option("--judge <name>", "the judge, if not the generator")
    .option("--judge-url <url>", "the judge's server, if it is not registered")
    .option("--seed <n>", "for every random choice (default: 1234)", wholeNumber(0))
    .option("--resume <task>", "go on with a build that stopped")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      "\nExamples:\n  milbench corpus reserve doctrine\n  milbench task build doctrine" +
        "\n  milbench task build doctrine --form para --form exam --model my-model --size 200",
    )
    .action(async (corpus, flags) => (await import("@/scripts/cli/build-tasks")).buildTasks(corpus, flags));
  task
    .command("export <name> <folder>")
    .description("write a task and its data as files that lm-evaluation-harness runs")
    .addHelpText("after", examples("task export doctrine-sample exported/ --shots 0"))
    .option("--shots <n>", "the number of examples, instead of the task's own", wholeNumber(0))
    .option("--json", "print the result as JSON")
    .action(async (name, folder, flags) => (await actions()).exportTask(name, folder, flags));
  task
    .command("delete <name>")
    .description("delete a stored task; its results and its data stay")
    .addHelpText("after", examples("task delete land-navigation"))
    .option("--json", "print the result as JSON")
    .action(async (name, flags) => (await actions()).deleteTask(name, flags));
}
