import { type Command, InvalidArgumentError } from "commander";
import { ROLES, type Role } from "@/lib/core/access/permissions";
import { Refusal } from "@/lib/core/errors";
import type { Account } from "@/lib/features/accounts/schemas";
import type { Api } from "@/lib/router";
import { examples } from "@/scripts/cli/examples";
import { printJson, printTable, say } from "@/scripts/cli/output";
import { withApi } from "@/scripts/cli/session";

interface Flags {
  json?: boolean;
}

const ROLE_FLAG = ["--role <role>", `${ROLES.join(", ")}; repeat it for several`] as const;

export function moreRoles(text: string, earlier: Role[] = []): Role[] {
  const roles = text.split(",").map((name) => ROLES.find((role) => role === name.trim().toLowerCase()));
  if (roles.every((role) => role !== undefined)) return [...earlier, ...roles];
  throw new InvalidArgumentError(`A role is one of ${ROLES.join(", ")}.`);
}

async function idOf(api: Api, email: string): Promise<{ id: string }> {
  const user = (await api.accounts.listUsers()).find((user) => user.email === email.trim().toLowerCase());
  if (user) return { id: user.id };
  throw new Refusal("not_found", `No user has the address ${email}. \`milbench user list\` shows them all.`);
}

function report(result: Account | { user: Account; link: string }, { json }: Flags): void {
  if (json) printJson(result);
  else if ("link" in result) {
    say(
      `Give this one-time link to ${result.user.email} (${result.user.roles.join(", ")}). It lasts three days.`,
    );
    console.log(result.link);
  } else say(`${result.email} (${result.roles.join(", ")}) is ${result.status}.`);
}

export function addUserCommands(program: Command): void {
  const group = program
    .command("user")
    .description("add and manage the portal's users")
    .addHelpText("after", "\nExample:\n  milbench user add name@example.mil --role evaluator --role admin");
  const command = (name: string, description: string, flags = "") =>
    group
      .command(name)
      .description(description)
      .addHelpText("after", examples(`user ${name.replace("<email>", "name@example.mil")}${flags}`))
      .option("--json", "print the result as JSON");

  command("add <email>", "add a user, and print their one-time link", " --role evaluator")
    .requiredOption(...ROLE_FLAG, moreRoles)
    .option("--name <name>", "the name that the portal shows")
    .action(async (email: string, flags: Flags & { role: Role[]; name?: string }) =>
      report(
        await withApi((api) => api.accounts.invite({ email, name: flags.name, roles: flags.role })),
        flags,
      ),
    );

  command("list", "list the users").action(async (flags: Flags) => {
    const users = await withApi((api) => api.accounts.listUsers());
    if (flags.json) return printJson(users);
    printTable(
      ["Email", "Name", "Roles", "Status", "Last sign-in"],
      users.map((user) => [
        user.email,
        user.name,
        user.roles.join(", "),
        user.status,
        user.lastSignInAt ?? "never",
      ]),
    );
  });

  command("roles <email>", "replace a user's roles", " --role evaluator --role trainer")
    .requiredOption(...ROLE_FLAG, moreRoles)
    .action(async (email: string, flags: Flags & { role: Role[] }) =>
      report(
        await withApi(async (api) =>
          api.accounts.setRoles({ ...(await idOf(api, email)), roles: flags.role }),
        ),
        flags,
      ),
    );

  for (const [verb, description] of [
    ["reset", "void a user's password, sessions and tokens, and print a new link"],
    ["unlock", "end a lock-out"],
    ["disable", "shut a user out, and end their sessions and tokens"],
    ["enable", "let a disabled user in again"],
  ] as const) {
    command(`${verb} <email>`, description).action(async (email: string, flags: Flags) =>
      report(await withApi(async (api) => api.accounts[verb](await idOf(api, email))), flags),
    );
  }

  command("rescue <email>", "unlock and enable a user, make them an administrator, and print a new link")
    .option("--allow-passwords", "turn passwords back on, as when the identity provider is gone")
    .action(async (email: string, flags: Flags & { allowPasswords?: boolean }) =>
      report(
        await withApi((api) => api.accounts.rescue({ email, allowPasswords: flags.allowPasswords })),
        flags,
      ),
    );
}
