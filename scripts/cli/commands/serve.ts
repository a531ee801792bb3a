import type { Command } from "commander";

export function addServeCommands(program: Command): void {
  program
    .command("serve")
    .description("run the database, the portal and one worker")
    .addHelpText("after", "\nExample:\n  MILBENCH_HOME=/srv/milbench PORT=8080 milbench serve")
    .action(async () => (await import("@/scripts/cli/serve")).serve());

  program
    .command("worker")
    .description("run one more worker, on this host or another")
    .addHelpText("after", "\nExample:\n  DATABASE_URL=postgres://… MILBENCH_SECRET=… milbench worker")
    .action(async () => (await import("@/scripts/cli/work")).work());
}
