import type { ScoringRules } from "@/lib/core/harness/definition";
import type { Question } from "@/lib/core/harness/question";
import { createDeadline } from "./deadline";
import { createPipeline } from "./filters";
import { readVerdict } from "./judge";
import { CUT_OFF, type PlannedMetric, SPACING_MISS } from "./metrics";
import { finalNumber } from "./numbers";
import type { GeneratedReply } from "./reply";
import { type Score, unscorable } from "./summary";
import { createTextMetric } from "./text-metrics";

/** A limit this small is meant to cut: the task wants only the reply's first words. */
const DELIBERATE_LIMIT = 16;

/** What one metric makes of a reply. */
interface Reading {
  value: number;
  answer: string | null;
  /** Whether the answer would match but for whitespace around it. */
  spacingMiss?: boolean;
}

/** A string says why the metric cannot be had. */
type Reader = (question: Question, reply: GeneratedReply) => Reading | string;

const readJudge: Reader = (_, { generations, verdict }) => {
  const candidate = generations[0]?.text ?? "";
  if (candidate.trim() === "") return { value: 0, answer: null };
  const passed = readVerdict(verdict ?? "", candidate);
  if (passed === null)
    return "The judge's verdict could not be read. Retry the errors, or choose a more capable judge.";
  return { value: Number(passed), answer: candidate.trim() };
};

function createReader(rules: ScoringRules, metric: PlannedMetric): Reader {
  const compare = createTextMetric(metric);
  if (!compare) return readJudge;
  const pipeline = createPipeline(rules.filters.find(({ name }) => name === metric.filter)?.steps ?? []);
  const numeric = metric.name === "numeric_match";

  return (question, { generations }) => {
    const { targets } = question;
    if (numeric && targets.every((target) => finalNumber(target) === null)) {
      return "The question's right answer holds no number, so numeric_match cannot score it.";
    }
    const { text, found } = pipeline(
      generations.map(({ text }) => text),
      question,
    );
    const best = (answer: string) => Math.max(0, ...targets.map((target) => compare(answer, target)));
    const value = best(text);
    const answer = numeric ? (finalNumber(text)?.toString() ?? "") : text;
    return {
      value,
      answer: value > 0 || (found && answer.trim() !== "") ? answer : null,
      spacingMiss:
        metric.name === "exact_match" && value === 0 && text !== text.trim() && best(text.trim()) === 1,
    };
  };
}

/** Scores free answers: every metric on every filter pipeline. The main metric decides the state. */
export function createTextScorer(rules: ScoringRules, plan: PlannedMetric[]) {
  const readers = plan.map((metric) => ({ metric, read: createReader(rules, metric) }));

  function score(question: Question, reply: GeneratedReply): Score {
    const result: Score = { state: "no_answer", answer: null, metrics: {} };
    for (const { metric, read } of readers) {
      const reading = read(question, reply);
      if (typeof reading === "string") return unscorable(reading);
      result.metrics[metric.key] = reading.value;
      if (metric !== plan[0] || reading.answer === null) continue;
      result.answer = reading.answer;
      result.state = metric.aggregation !== "proportion" ? "scored" : reading.value ? "correct" : "wrong";
      if (reading.spacingMiss) result.metrics[SPACING_MISS] = 1;
    }
    const cutOff = rules.generation.maxTokens > DELIBERATE_LIMIT && reply.generations[0]?.cutOff;
    if (cutOff && result.state !== "correct") result.metrics[CUT_OFF] = 1;
    return result;
  }

  const withinDeadline = createDeadline();
  return (question: Question, reply: GeneratedReply): Score =>
    withinDeadline(() => score(question, reply)) ??
    unscorable(
      "A regular expression of the task took too long on this reply. Simplify it: nested repeats such as (a+)+ are the usual cause.",
    );
}
