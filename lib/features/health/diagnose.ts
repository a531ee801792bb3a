import { environment } from "@/lib/platform/environment";
import { connectInstallation, hasDatabase, type Installation } from "@/lib/platform/installation";
import { storedFormat } from "@/lib/platform/postgres/migrate";
import { checkDatabase, checkFormat, checkStoredSecret, checkWorkers } from "./database-checks";
import { examine, type Finding, type Verdict, warning } from "./finding";
import { checkDataFolder, checkProgram, checkScratchFolder, checkVariables } from "./host-checks";
import { checkNetwork } from "./network-checks";

/** Examines the installation and changes nothing in it. Checks that rest on a failed one are left out. */
export async function diagnose(): Promise<Finding[]> {
  const findings: Finding[] = [];
  async function passes(check: string, look: () => Verdict | Promise<Verdict>): Promise<boolean> {
    const finding = await examine(check, look);
    findings.push(finding);
    return finding.status !== "failed";
  }
  let installation: Installation | undefined;
  async function connect() {
    if (!hasDatabase())
      return warning(`There is none in ${environment().MILBENCH_HOME} yet. \`milbench serve\` makes it.`);
    installation = await connectInstallation();
    return checkDatabase();
  }

  await passes("Program", checkProgram);
  if (!(await passes("Settings", checkVariables))) return findings;
  await passes("Data folder", checkDataFolder);
  await passes("Scratch folder", checkScratchFolder);
  try {
    if (!(await passes("Database", connect)) || !installation) return findings;
    const format = await storedFormat();
    if (!(await passes("Format", () => checkFormat(format))) || format === 0) return findings;
    await passes("Secret", checkStoredSecret);
    await passes("Workers", checkWorkers);
    return [...findings, ...(await checkNetwork())];
  } finally {
    await installation?.close();
  }
}
