import fs from "node:fs";
import { pipeline } from "node:stream/promises";
import { CATEGORY_LABELS } from "@/lib/core/synthesis/categories";
import { countIn, PAIR_STATES, REASONS, rankReasons } from "@/lib/core/synthesis/outcomes";
import { acceptanceTable, describeEstimate } from "@/lib/core/synthesis/report";
import { figure } from "@/lib/core/text/numbers";
import type { ReviewedPair, SynthesisDetail, SynthesisSummary } from "@/lib/features/synthesis/schemas";
import type { Api } from "@/lib/router";
import { bytesOf, print, printJson, printTable, say } from "./output";
import { jobFailure, seeThrough } from "./see-through";
import { withApi } from "./session";
import { checkFlags, requestFrom, type SynthesisFlags } from "./synthesis-request";

function printPair({ category, state, source, question, answer, rejections }: ReviewedPair): void {
  print(`${CATEGORY_LABELS[category]} · ${PAIR_STATES[state]} · ${source?.origin ?? ""}`);
  for (const { reason, detail } of rejections) print(`Rejected: ${REASONS[reason].label}. ${detail}`);
  print(question === null ? "" : `Question: ${question}\nAnswer: ${answer}\n`);
}

function printReport({ tally, estimate }: SynthesisDetail): void {
  const { head, rows } = acceptanceTable(tally);
  if (rows.length > 0) printTable(head, rows);
  const reasons = rankReasons(Object.values(tally)).map(({ reason, count }) => [
    REASONS[reason].label,
    figure(count),
  ]);
  if (reasons.length > 0) {
    print();
    printTable(["Reason for rejection", "Attempts"], reasons);
  }
  if (estimate) print(`\n${describeEstimate(estimate)}`);
}

async function begin(corpus: string | undefined, flags: SynthesisFlags, api: Api): Promise<{ id: string }> {
  if (flags.resume || !corpus) return api.synthesis.resume({ id: flags.resume ?? "" });
  const request = await requestFrom(corpus, flags, api);
  if (flags.try || !flags.name) return api.synthesis.startTrial(request);
  return api.synthesis.start({ ...request, name: flags.name });
}

/** What kept the job from giving all that it could; undefined if nothing did. */
function shortfallOf({ id, progress, tally, accepted }: SynthesisDetail): string | undefined {
  const resume = `milbench synthesize --resume ${id}`;
  const errors = countIn(Object.values(tally), ["error"]);
  if (progress.status !== "completed") return `The job is unfinished. To go on: ${resume}`;
  if (errors > 0) return `The server failed on ${figure(errors)} of the pairs. To ask again: ${resume}`;
  if (accepted === 0) return "No pair was accepted. Read the reasons, then change the prompts or a model.";
}

export async function synthesize(corpus: string | undefined, flags: SynthesisFlags): Promise<void> {
  checkFlags(corpus, flags);
  await withApi(async (api, session) => {
    const { id } = await begin(corpus, flags, api);
    say(`Job ${id}`);
    await seeThrough<SynthesisSummary>(api, session, id, {
      events: (signal) => api.synthesis.watch({ id }, { signal }),
      describe: ({ accepted }) => `${figure(accepted)} accepted`,
    });

    const result = await api.synthesis.get({ id });
    const pairs = flags.try ? (await api.synthesis.pairs({ id, limit: 200 })).pairs : undefined;
    if (flags.json) printJson({ ...result, pairs });
    else {
      pairs?.forEach(printPair);
      printReport(result);
    }
    if (flags.out)
      await pipeline(bytesOf(await api.synthesis.export({ id })), fs.createWriteStream(flags.out));
    const shortfall = shortfallOf(result);
    if (!shortfall) return;
    say(shortfall);
    if (result.progress.status === "failed") throw jobFailure(result.progress);
    process.exitCode = 1;
  });
}

export function listSets({ json }: { json?: boolean }): Promise<void> {
  return withApi(async (api) => {
    const sets = await api.synthesis.list();
    if (json) return printJson(sets);
    printTable(
      ["Name", "Corpus", "Generator", "Status", "Accepted"],
      sets.map((set) => [
        set.name ?? "",
        set.corpus.name,
        set.generator?.name ?? "",
        set.progress.status,
        figure(set.accepted),
      ]),
    );
  });
}

export function exportSet(id: string): Promise<void> {
  return withApi(async (api) =>
    pipeline(bytesOf(await api.synthesis.export({ id })), process.stdout, { end: false }),
  );
}
