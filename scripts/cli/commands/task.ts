import type { Command } from "commander";
import { wholeNumber } from "@/scripts/cli/flags";

const actions = () => import("@/scripts/cli/task-actions");

export function addTaskCommands(program: Command): void {
  const task = program.command("task").description("list, add, export and delete tasks");
  task
    .command("list")
    .description("list the shipped and stored tasks, and what each needs")
    .option("--json", "print the result as JSON")
    .action(async (flags) => (await actions()).listTasks(flags));
  task
    .command("show <name>")
    .description("print a task's YAML, its versions and its first prompt")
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
    .command("export <name> <folder>")
    .description("write a task and its data as files that lm-evaluation-harness runs")
    .option("--shots <n>", "the number of examples, instead of the task's own", wholeNumber(0))
    .option("--json", "print the result as JSON")
    .action(async (name, folder, flags) => (await actions()).exportTask(name, folder, flags));
  task
    .command("delete <name>")
    .description("delete a stored task; its results and its data stay")
    .option("--json", "print the result as JSON")
    .action(async (name, flags) => (await actions()).deleteTask(name, flags));
}
