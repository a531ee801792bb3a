import fs from "node:fs";
import path from "node:path";
import { Refusal } from "@/lib/core/errors";
import { CATEGORIES, type Category } from "@/lib/core/synthesis/categories";
import type { TrialRequest } from "@/lib/features/synthesis/schemas";
import type { Api } from "@/lib/router";
import { modelAdopter } from "./adopt-models";

type TextFlag = "name" | "url" | "model" | "local" | "judge" | "judgeUrl" | "prompts" | "out" | "resume";

export interface SynthesisFlags
  extends Pick<TrialRequest, "target" | "attempts" | "maxTokens" | "preset">,
    Partial<Record<TextFlag, string>> {
  category?: string[];
  type?: string[];
  try?: boolean;
  json?: boolean;
}

const usage = (message: string) => new Refusal("invalid", message);

function categoryNamed(name: string): Category {
  const category = CATEGORIES.find((one) => one === name.trim().toLowerCase());
  if (category) return category;
  throw usage(`There is no category "${name}". Choose from ${CATEGORIES.join(", ")}.`);
}

/** Checks what can be checked before anything is started. */
export function checkFlags(corpus: string | undefined, flags: SynthesisFlags): void {
  if (flags.out && !fs.existsSync(path.dirname(path.resolve(flags.out)))) {
    throw usage(`The folder for --out ${flags.out} does not exist.`);
  }
  if (flags.resume) return;
  if (!corpus) throw usage("Name a corpus, or a set to go on with (--resume NAME).");
  if (!flags.name && !flags.try) throw usage("Name the new set with --name, or add --try.");
  checkAuthorFlags(flags);
}

export type AuthorFlags = Pick<SynthesisFlags, "url" | "model" | "local" | "judge" | "judgeUrl">;

export function checkAuthorFlags(flags: AuthorFlags): void {
  if (flags.url && !flags.model) throw usage("--url needs --model, the model's name on that server.");
  if (flags.judgeUrl && !flags.judge)
    throw usage("--judge-url needs --judge, the judge's name on that server.");
}

export async function adoptAuthors(
  { url, model, local, judge, judgeUrl }: AuthorFlags,
  adopt: ReturnType<typeof modelAdopter>,
) {
  return {
    generator: local
      ? await adopt.local(local)
      : model && (await adopt.at(url, model, process.env.MILBENCH_API_KEY)),
    judge: judge && (await adopt.at(judgeUrl, judge, process.env.MILBENCH_JUDGE_API_KEY)),
  };
}

/** Registers the models that the flags name, and gives the request that starts the job. */
export async function requestFrom(corpus: string, flags: SynthesisFlags, api: Api): Promise<TrialRequest> {
  const { target, attempts, maxTokens, preset } = flags;
  return {
    ...{ corpus, target, attempts, maxTokens, preset, types: flags.type },
    categories: flags.category?.flatMap((names) => names.split(",")).map(categoryNamed),
    prompts: flags.prompts ? await (await import("./yaml-file")).readYamlFile(flags.prompts) : undefined,
    ...(await adoptAuthors(flags, modelAdopter(api))),
  };
}
