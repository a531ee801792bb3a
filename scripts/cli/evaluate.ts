import fs from "node:fs";
import { pipeline } from "node:stream/promises";
import { METHOD_LABELS, type Method } from "@/lib/core/scoring/methods";
import { percent } from "@/lib/core/text/numbers";
import type { EvaluationBrief, EvaluationDetail } from "@/lib/features/evaluations/schemas";
import type { Api } from "@/lib/router";
import { evaluationNotes } from "./evaluation-notes";
import { checkFlags, type EvalFlags, requestFrom } from "./evaluation-request";
import { bytesOf, printJson, printTable, say } from "./output";
import { jobFailure, seeThrough } from "./see-through";
import { withApi } from "./session";

function runningScore({ runs }: EvaluationBrief): string {
  const score = runs.find((run) => run.status === "unfinished" && run.runningScore !== null)?.runningScore;
  return typeof score === "number" ? `${percent(score)} so far` : "";
}

async function writeSamples(api: Api, { runs }: EvaluationDetail, file: string): Promise<void> {
  async function* lines() {
    for (const { id } of runs) yield* bytesOf(await api.answers.export({ id }));
  }
  // The questions may be close-hold.
  await pipeline(lines, fs.createWriteStream(file, { mode: 0o600 }));
}

function printResults({ results }: EvaluationDetail): void {
  if (results.length === 0) return;
  const figure = (value: number) => value.toFixed(4);
  printTable(
    ["Model", "Task", "Metric", "Value", "95% interval", "n", "Shots", "Method"],
    results.map(({ model, task, metric, value, low, high, n, shots, method, corpus }) => [
      ...[
        model,
        corpus ? `${task}, with passages from ${corpus}` : task,
        metric,
        figure(value),
        `${figure(low)} to ${figure(high)}`,
        String(n),
        String(shots ?? ""),
      ],
      METHOD_LABELS[method as Method] ?? method,
    ]),
  );
}

/** Says where the flags do less than they may seem to. */
function explainFlags(
  { resume, data, json: _, samples: __, ...others }: EvalFlags,
  { runs }: EvaluationDetail,
): void {
  if (resume) {
    if (data || Object.keys(others).length > 0)
      say(
        "--resume keeps the evaluation's own models, tasks and settings. Only --json and --samples were used.",
      );
  } else if (
    data &&
    fs.statSync(data).isFile() &&
    !/\.zip$/i.test(data) &&
    runs.some(({ shots }) => shots > 0)
  ) {
    say(
      "--data is one file, so examples that would come from another split are other questions of that file. For the task's usual examples, name a folder with both splits.",
    );
  }
}

async function loadEvaluator(): Promise<void> {
  await (await import("@/lib/features/evaluations")).loadEvaluationJob();
}

export async function evaluate(flags: EvalFlags): Promise<void> {
  checkFlags(flags);
  await withApi(async (api, session) => {
    const { id } = flags.resume
      ? await api.evaluations.retryErrors({ id: flags.resume })
      : await api.evaluations.start(await requestFrom(flags, api, session));
    say(`Evaluation ${id}`);
    const events = (signal: AbortSignal) => api.evaluations.watch({ id }, { signal });
    await seeThrough(api, session, id, { events, describe: runningScore });

    const evaluation = await api.evaluations.get({ id });
    if (flags.json) printJson(evaluation);
    else printResults(evaluation);
    if (flags.samples && evaluation.runs.length > 0) await writeSamples(api, evaluation, flags.samples);
    explainFlags(flags, evaluation);
    for (const note of await evaluationNotes(api, evaluation)) say(note);
    if (evaluation.status === "completed") return;
    if (evaluation.status !== "failed" || evaluation.runs.length > 0)
      say(`The evaluation is unfinished. To go on: milbench eval --resume ${id}`);
    if (evaluation.status === "failed") throw jobFailure(evaluation.progress);
    process.exitCode = 1;
  }, loadEvaluator);
}
