import type { Weights } from "./job-state";

export const RESULTS_FILE = "results.txt";

export interface Results {
  jobId: string;
  slurmId: string;
  folder: string;
  axolotl: string;
  /** From each stage's last complete checkpoint. */
  stages: { reached: number; planned: number }[];
  checksum: string;
  files: Weights["files"];
  /** Only in the results of a job that was submitted by hand. */
  log: string;
}

/** Reads what the batch script's `write_results` wrote. Null if it is something else, or cut short. */
export function parseResults(saved: string): Results | null {
  // It may have crossed to this network through a Windows machine, or a terminal that pads lines.
  const text = saved.replace(/(?<![ \t])[ \t]+(?:\r\n?|\n)|\r\n?/g, "\n").trim();
  if (!text.startsWith("MilBench training results\n") || !text.endsWith("\nend of results")) return null;
  const body = text.slice(0, -"end of results".length);
  const logAt = body.includes("\nlog\n") ? body.indexOf("\nlog\n") : body.length;
  const all = (pattern: string) => [...body.slice(0, logAt).matchAll(new RegExp(`^${pattern}$`, "gm"))];
  const value = (name: string) => all(`${name} (.*)`)[0]?.[1] ?? "";
  return {
    jobId: value("job"),
    slurmId: value("slurm"),
    folder: value("folder"),
    axolotl: value("axolotl").replace(/^.*version /, ""),
    stages: all("steps (\\d+) of (\\d+)").map(([, a, b]) => ({ reached: Number(a), planned: Number(b) })),
    checksum: value("checksum"),
    files: all("([0-9a-f]{64}) [ *](.+)").map(([, sha256 = "", name = ""]) => ({ name, sha256 })),
    log: body.slice(logAt + "\nlog\n".length),
  };
}

export const stageWeights = (stage: number) => `stage-${stage}/model`;

/** The weights, if the results prove that every stage reached its last step and left a whole model. */
export function provedWeights(results: Results, stageCount: number): Weights | null {
  const { stages, files, checksum, axolotl } = results;
  const has = (pattern: RegExp) => files.some(({ name }) => pattern.test(name));
  const proved =
    stages.length === stageCount &&
    stages.every(({ reached, planned }) => planned > 0 && reached >= planned) &&
    has(/^config\.json$/) &&
    has(/^model.*\.safetensors$/) &&
    /^[0-9a-f]{64}$/.test(checksum);
  return proved ? { path: `${results.folder}/${stageWeights(stageCount)}`, checksum, files, axolotl } : null;
}
