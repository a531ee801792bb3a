import fs from "node:fs";
import { formatBytes } from "@/lib/core/bytes";
import { Refusal } from "@/lib/core/errors";
import { createRateMeter } from "@/lib/core/jobs/progress";
import { restoreBackup, writeBackup } from "@/lib/platform/backup";
import { environment } from "@/lib/platform/environment";
import { printJson, say } from "./output";
import { readPassphrase } from "./passphrase";
import { createProgressLine } from "./progress-line";
import { stopRequested } from "./stop-signal";

interface Flags {
  passphraseFile?: string;
  withoutModels?: boolean;
  keepFormat?: boolean;
  json?: boolean;
}

type Work<Result> = (watch: { signal: AbortSignal; onBytes(done: number): void }) => Promise<Result>;

function requireHost(): void {
  if (environment().MILBENCH_URL)
    throw new Refusal(
      "invalid",
      "This command works on the portal's own host. Run it there, without MILBENCH_URL.",
    );
}

async function watched<Result>(stage: string, total: number | null, work: Work<Result>): Promise<Result> {
  const { signal } = stopRequested();
  const line = createProgressLine();
  const meter = createRateMeter();
  function onBytes(done: number) {
    const rate = meter(stage, done, performance.now());
    const secondsLeft = rate && total ? (total - done) / rate : null;
    const counts = { unit: "bytes", done, total, rate, secondsLeft };
    line.show({ status: "running", stage, ...counts, message: null, failureCode: null });
  }
  return work({ signal, onBytes })
    .catch((error) => Promise.reject(signal.aborted ? new Error("Stopped. Nothing has changed.") : error))
    .finally(line.clear);
}

export async function backUp(file: string, { passphraseFile, withoutModels, json }: Flags): Promise<void> {
  requireHost();
  const passphrase = await readPassphrase(passphraseFile, true);
  const made = await watched("Backing up", null, (watch) =>
    writeBackup(file, { passphrase, withoutModels, ...watch }),
  );
  if (json) printJson({ file, ...made });
  else say(`Wrote ${file} (${formatBytes(made.bytes)}). Without its passphrase, nobody can restore it.`);
}

export async function restore(file: string, { passphraseFile, keepFormat, json }: Flags): Promise<void> {
  requireHost();
  const found = fs.statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile()) throw new Refusal("not_found", `There is no file ${file}.`);
  const passphrase = await readPassphrase(passphraseFile, false);
  const done = await watched("Restoring", found.size, (watch) =>
    restoreBackup(file, { passphrase, keepFormat, ...watch }),
  );
  if (done.skipped.length > 0) say(`Left out, as MilBench did not make them: ${done.skipped.join(", ")}.`);
  if (json) return printJson({ file, ...done });
  const next = keepFormat ? "Start the release that stored it." : "Start it with `milbench serve`.";
  say(
    `Restored the installation as it was at ${done.madeAt}${done.upgraded ? ", and upgraded it" : ""}. ${next}`,
  );
}
