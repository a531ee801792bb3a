import type { Generation } from "@/lib/core/inference/model";
import { isTooLong } from "@/lib/core/scoring/ask-generation";
import type { Rejection } from "./outcomes";
import { readVerdict } from "./read-reply";

export interface Authors {
  generator(prompt: string): Promise<Generation>;
  judge(prompt: string): Promise<Generation>;
}

/** One thing to be written, such as a pair or an exam question. */
export interface Assignment<Draft> {
  /** `reason` is why the attempt before was rejected, or "" the first time. */
  generatorPrompt(reason: string): string;
  /** Parses the reply and makes the checks that need no model. */
  read(reply: Generation): { draft: Draft } | Rejection;
  /** It must ask for "Verdict: PASS" or "Verdict: FAIL". */
  judgePrompt(draft: Draft): string;
}

export interface Result<Draft> {
  passed?: { draft: Draft; verdict: string };
  rejections: Rejection[];
}

const LONGEST_DETAIL = 400;
const LONGEST_REPLY = 2000;

/** The paper's Algorithm 1 for one chunk and category. A server's failure is thrown: it is no verdict. */
export async function generateAndJudge<Draft>(
  assignment: Assignment<Draft>,
  authors: Authors,
  attempts: number,
): Promise<Result<Draft>> {
  const rejections: Rejection[] = [];
  let advice = "";
  try {
    while (rejections.length < attempts) {
      const written = await authors.generator(assignment.generatorPrompt(advice));
      const reject = ({ reason, detail }: Rejection) => {
        const kept = detail.slice(0, LONGEST_DETAIL);
        rejections.push({ reason, detail: kept, reply: written.text.slice(0, LONGEST_REPLY) });
        // The judge's muddle is no fault of the generator's.
        if (reason !== "no_verdict") advice = kept;
      };
      const read = assignment.read(written);
      if ("reason" in read) {
        reject(read);
        continue;
      }
      const judged = await authors.judge(assignment.judgePrompt(read.draft));
      const verdict = readVerdict(judged);
      if (verdict?.passed) {
        return { passed: { draft: read.draft, verdict: verdict.reason.slice(0, LONGEST_REPLY) }, rejections };
      }
      if (verdict) reject({ reason: "judge", detail: verdict.reason || "The judge gave no reason." });
      else reject({ reason: "no_verdict", detail: `The judge wrote: ${judged.text.trim() || "nothing"}` });
    }
  } catch (error) {
    if (!isTooLong(error)) throw error;
    rejections.push({ reason: "too_long", detail: "The prompt and its reply exceed the model's context." });
  }
  return { rejections };
}
