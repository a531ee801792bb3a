import type { Command } from "commander";
import { examples } from "@/scripts/cli/examples";

const load = () => import("@/scripts/cli/training");

const EXAMPLE = `
Example:
  milbench train start recipe.yml --name doctrine-7b --cluster hpc --board Doctrine --wait

recipe.yml:
  base: {type: hub, name: mistralai/Mistral-7B-v0.1}
  stages:
    - {kind: chat, data: {type: set, id: v3}, method: lora, epochs: 3, chatTemplate: plain}
  resources: {gpusPerNode: 1, minutes: 240}`;

export function addTrainCommands(program: Command): void {
  const group = program
    .command("train")
    .description("fine-tune a model on a Slurm cluster")
    .addHelpText("after", EXAMPLE);
  const ofJob = (name: string, description: string, rest = "") =>
    group
      .command(name)
      .description(description)
      .argument("<job>", "its name or id")
      .addHelpText("after", examples(`train ${name} doctrine-7b${rest}`));

  group
    .command("start")
    .description("queue a job, which a running portal or worker sees through")
    .argument("<recipe>", "a YAML or JSON file")
    .requiredOption("--name <name>", "of the job, and of the model that it makes")
    .requiredOption("--cluster <name>", "where it runs")
    .option("--board <name>", "evaluate the model and its parent on this board")
    .option("--parent <model>", "the registered model that has the base model's weights")
    .option("--by-hand", "make a bundle, and no connection")
    .option("--dry-run", "only print the Axolotl YAML and the batch script")
    .option("--wait", "follow it to its end")
    .option("--json", "print the job as JSON")
    .addHelpText("after", EXAMPLE)
    .action(async (file, flags) => (await load()).startJob(file, flags));
  group
    .command("list")
    .description("list the jobs, newest first")
    .option("--json", "print the list as JSON")
    .addHelpText("after", examples("train list"))
    .action(async (flags) => (await load()).listJobs(flags));
  ofJob("show", "print a job's state, and its weights or why it failed", " --wait")
    .option("--wait", "follow it to its end first; Ctrl-C leaves it running")
    .option("--json", "print it as JSON")
    .action(async (job, flags) => (await load()).showJob(job, flags));
  ofJob("log", "print a job's log").action(async (job) => (await load()).printLog(job));
  ofJob("cancel", "stop a job, keeping its checkpoints").action(async (job) => (await load()).cancelJob(job));
  ofJob("resume", "go on from the last complete checkpoint").action(async (job) =>
    (await load()).resumeJob(job),
  );
  ofJob("evaluate", "evaluate a finished job's model and its parent on a board", " --board Doctrine")
    .requiredOption("--board <name>", "the board")
    .action(async (job, flags) => (await load()).evaluateJob(job, flags));
  ofJob("bundle", "print the zip of a job that is submitted by hand", " > bundle.zip").action(async (job) =>
    (await load()).printBundle(job),
  );
  ofJob("results", "upload the results file of such a job", " results.txt")
    .argument("<file>")
    .action(async (job, file) => (await load()).uploadResults(job, file));
  ofJob("delete", "delete a job that has stopped")
    .option("--files", "also delete its folder on the cluster, weights included")
    .action(async (job, flags) => (await load()).deleteJob(job, flags));
}
