import type { Command } from "commander";
import { printJson, printTable } from "@/scripts/cli/output";

const PASSPHRASE = "The passphrase is asked for, unless it is in MILBENCH_PASSPHRASE or --passphrase-file.";

async function doctor({ json }: { json?: boolean }): Promise<void> {
  const findings = await (await import("@/lib/features/health")).diagnose();
  const ok = findings.every(({ status }) => status !== "failed");
  if (json) printJson({ ok, findings });
  else
    printTable(
      ["Check", "Status", "Finding"],
      findings.map(({ check, status, message }) => [check, status, message]),
    );
  if (!ok) process.exitCode = 1;
}

export function addOperatingCommands(program: Command): void {
  program
    .command("doctor")
    .description("check this host's installation, and say how to fix what is wrong")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      "\nIt changes nothing, and exits 1 if a check fails.\n\nExample:\n  milbench doctor",
    )
    .action(doctor);

  const withFile = (name: string, description: string) =>
    program
      .command(`${name} <file>`)
      .description(description)
      .option("--passphrase-file <file>", "a file whose first line is the passphrase")
      .option("--json", "print the result as JSON")
      .addHelpText("after", `\n${PASSPHRASE}\n\nExample:\n  milbench ${name} milbench.backup`);

  withFile("backup", "write the whole installation to one encrypted file, even while it runs")
    .option("--without-models", "leave out the downloaded models")
    .action(async (file, flags) => (await import("@/scripts/cli/backups")).backUp(file, flags));

  withFile("restore", "fill an empty installation from a backup")
    .option("--keep-format", "do not upgrade it, so that the release that stored it can open it")
    .action(async (file, flags) => (await import("@/scripts/cli/backups")).restore(file, flags));
}
