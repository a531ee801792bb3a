import fs from "node:fs";
import path from "node:path";
import { Refusal } from "@/lib/core/errors";
import type { EvaluationRequest, EvaluationSettings } from "@/lib/features/evaluations/schemas";
import type { Api } from "@/lib/router";
import { modelAdopter } from "./adopt-models";
import type { Session } from "./session";

export interface EvalFlags extends EvaluationSettings {
  url?: string;
  model?: string[];
  local?: string;
  task?: string[];
  data?: string;
  judge?: string;
  judgeUrl?: string;
  samples?: string;
  resume?: string;
  json?: boolean;
}

const usage = (message: string) => new Refusal("invalid", message);

function checkWritable(samples: string): void {
  const found = fs.statSync(samples, { throwIfNoEntry: false });
  if (found?.isDirectory()) throw usage(`--samples ${samples} is a folder. Name a file.`);
  try {
    fs.accessSync(found ? samples : path.dirname(samples), fs.constants.W_OK);
  } catch {
    throw usage(`--samples ${samples} cannot be written. Name a file in a folder that exists and is yours.`);
  }
}

/** Checks what can be checked before anything is started. */
export function checkFlags({
  url,
  model,
  local,
  task,
  data,
  judge,
  judgeUrl,
  samples,
  resume,
}: EvalFlags): void {
  if (samples) checkWritable(samples);
  if (resume) return;
  if (url && !model) throw usage("--url needs --model, the model's name on that server.");
  if (!model && !local) throw usage("Name a model: --url URL --model NAME, --local MODEL, or --model NAME.");
  if (!task) throw usage("Name a task with --task. `milbench task list` shows those there are.");
  if (judgeUrl && !judge) throw usage("--judge-url needs --judge, the judge's name on that server.");
  if (data && !fs.existsSync(data)) throw usage(`There is nothing at --data ${data}.`);
}

function taskReference(task: string) {
  const isFile = /\.ya?ml$/i.test(task) || task.includes(path.sep);
  return isFile ? { file: path.resolve(task) } : task;
}

/** Registers the models that the flags name, and gives the request that starts the evaluation. */
export async function requestFrom(flags: EvalFlags, api: Api, session: Session): Promise<EvaluationRequest> {
  const { url, local, judgeUrl, limit, shots, method, chat, rotate, corpus, passages, concurrency } = flags;
  const adopt = modelAdopter(api);
  const models: string[] = [];
  for (const model of flags.model ?? [])
    models.push(await adopt.at(url, model, process.env.MILBENCH_API_KEY));
  if (local) models.push(await adopt.local(local));
  const judge = flags.judge && (await adopt.at(judgeUrl, flags.judge, process.env.MILBENCH_JUDGE_API_KEY));
  return {
    ...{ models, judge, limit, shots, method, chat, rotate, corpus, passages, concurrency },
    tasks: (flags.task ?? []).map(taskReference),
    data: flags.data && path.resolve(flags.data),
    clearedUrls: session.remote ? undefined : adopt.namedUrls,
  };
}
