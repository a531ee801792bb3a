import type { Command } from "commander";
import { examples } from "@/scripts/cli/examples";
import { print, say } from "@/scripts/cli/output";
import { withApi } from "@/scripts/cli/session";

const EXAMPLE = examples("board hand-over --from former@example.mil --to name@example.mil");

export function addBoardCommands(program: Command): void {
  program
    .command("board")
    .description("hand over the boards of someone who has left")
    .addHelpText("after", EXAMPLE)
    .command("hand-over")
    .description("give all of a user's boards to an evaluator, who chooses their audiences again")
    .requiredOption("--from <email>", "their maker")
    .requiredOption("--to <email>", "the evaluator who takes them")
    .addHelpText("after", EXAMPLE)
    .action(async ({ from, to }: { from: string; to: string }) => {
      const given = await withApi((api) => api.boards.handOver({ from, to }));
      if (given.length === 0) return say(`${from} has no boards.`);
      say(`These now belong to ${to}, who alone sees them until they are shared again:`);
      for (const { name } of given) print(name);
    });
}
