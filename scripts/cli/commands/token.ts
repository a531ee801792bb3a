import type { Command } from "commander";
import type { Role } from "@/lib/core/access/permissions";
import { examples } from "@/scripts/cli/examples";
import { wholeNumber } from "@/scripts/cli/flags";
import { printJson } from "@/scripts/cli/output";
import { withApi } from "@/scripts/cli/session";
import { moreRoles } from "./user";

interface CreateFlags {
  name: string;
  days?: number;
  role?: Role[];
  json?: boolean;
}

export function addTokenCommands(program: Command): void {
  program
    .command("token")
    .description("make API tokens")
    .addHelpText("after", examples("token create name@example.mil --days 30"))
    .command("create <email>")
    .description("make an API token for a user, and print it")
    .option("--name <name>", "what will use it", "command line")
    .option("--days <days>", "how long it lasts, up to 365 (default: 90)", wholeNumber(1))
    .option("--role <role>", "limit it to this role; repeat it for several", moreRoles)
    .option("--json", "print the result as JSON")
    .addHelpText("after", "\nExample:\n  MILBENCH_TOKEN=$(milbench token create name@example.mil)")
    .action(async (email: string, { name, days, role, json }: CreateFlags) => {
      const made = await withApi((api) => api.accounts.createTokenFor({ email, name, days, roles: role }));
      if (json) printJson(made);
      else console.log(made.token);
    });
}
