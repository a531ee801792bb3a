import type { Question } from "@/lib/core/harness/question";
import type { TopToken } from "@/lib/core/inference/model";
import { extractLabels } from "./extract-label";
import { CHOICE_LENGTHS, choiceShares, likeliest } from "./likelihood";
import { listChoices } from "./listing";
import { ANSWER_PLACE, CUT_OFF, KEY_PLACE, OFF_LABELS, type PlannedMetric } from "./metrics";
import type { GeneratedReply, LikelihoodReply, Reply } from "./reply";
import { isMarker } from "./shape";
import { type Score, unscorable } from "./summary";
import { pickFromTop, validTokens } from "./top-five";

/** The score of picking the choice at `place`, or none at -1. */
function scorePick(plan: PlannedMetric[], { choices, keys }: Question, place: number): Score {
  const right = keys.includes(place);
  const metrics: Record<string, number> = {};
  for (const { name } of plan) {
    if (name === "acc") metrics.acc = Number(right);
    if (name !== "f1" && name !== "mcc") continue;
    metrics[KEY_PLACE] = right ? place : (keys[0] ?? -1);
    metrics[ANSWER_PLACE] = place;
  }
  return {
    state: place < 0 ? "no_answer" : right ? "correct" : "wrong",
    answer: choices?.[place] ?? null,
    metrics,
  };
}

/** Below this much probability on all the labels together, the model was about to write something else. */
export const LEAST_ON_LABELS = 0.25;

function notingLabelShare(score: Score, labels: ({ logprob: number } | null)[]): Score {
  const share = labels.reduce((sum, label) => sum + (label ? Math.exp(label.logprob) : 0), 0);
  if (score.answer !== null && share < LEAST_ON_LABELS) score.metrics[OFF_LABELS] = 1;
  return score;
}

function scoreTop(plan: PlannedMetric[], question: Question, top: TopToken[]): Score {
  if (top.length === 0) return unscorable("The server returned no logprobs.");
  const valid = validTokens(question, top);
  return notingLabelShare(
    scorePick(plan, question, pickFromTop(question.choices ?? [], top)),
    top.filter((_, rank) => valid[rank]),
  );
}

function scoreWritten(
  plan: PlannedMetric[],
  question: Question,
  { generations: [generation] }: GeneratedReply,
): Score {
  const listed = listChoices(question);
  const places = extractLabels(generation?.text ?? "", listed).flatMap((row) => listed[row]?.place ?? []);
  // A reply that claims several options is only as good as the worst of them.
  const score = scorePick(
    plan,
    question,
    places.find((place) => !question.keys.includes(place)) ?? places[0] ?? -1,
  );
  if (places.length > 1) score.answer = places.map((place) => question.choices?.[place]).join(" and ");
  if (generation?.cutOff && score.state === "no_answer") score.metrics[CUT_OFF] = 1;
  return score;
}

/** A metric that only log-likelihoods give; undefined if the reply lacks what it needs. */
function measure(name: string, { choices, keys }: Question, scores: LikelihoodReply["choices"]) {
  if (name in CHOICE_LENGTHS) return Number(keys.includes(likeliest(choices ?? [], scores, name)));
  if (name === "exact_match") {
    const greedy = keys.map((key) => scores[key]?.greedy);
    return greedy.includes(null) ? undefined : Number(greedy.includes(true));
  }
  const shares = choiceShares(scores);
  if (name === "mc2")
    return shares
      ? Math.min(
          1,
          keys.reduce((sum, key) => sum + (shares[key] ?? 0), 0),
        )
      : undefined;
  return shares?.reduce((sum, share, place) => sum + (share - Number(keys.includes(place))) ** 2, 0);
}

function scoreLikelihoods(plan: PlannedMetric[], question: Question, reply: LikelihoodReply): Score {
  const choices = question.choices ?? [];
  const [main] = plan;
  if (!main || reply.choices.length !== choices.length)
    return unscorable("The reply does not cover the question's choices.");
  const score = scorePick(plan, question, likeliest(choices, reply.choices, "acc"));
  for (const { name } of plan) {
    if (name === "f1" || name === "mcc") continue;
    const value = measure(name, question, reply.choices);
    if (value !== undefined) score.metrics[name] = value;
    else if (name === main.name) return unscorable(`The server's reply lacks what the metric ${name} needs.`);
  }
  if (main.aggregation === "mean") score.state = "scored";
  if (main.aggregation === "proportion") score.state = score.metrics[main.name] ? "correct" : "wrong";
  score.answer = choices[likeliest(choices, reply.choices, main.name)] ?? null;
  // Any whole sentence is improbable, so only labels are held to this.
  const labelled = question.sharedContinuation === undefined && choices.every(isMarker);
  return labelled ? notingLabelShare(score, reply.choices) : score;
}

export function scoreChoice(plan: PlannedMetric[], question: Question, reply: Reply): Score {
  switch (reply.method) {
    case "top5":
      return scoreTop(plan, question, reply.top);
    case "loglikelihood":
      return scoreLikelihoods(plan, question, reply);
    case "generate":
      return scoreWritten(plan, question, reply);
  }
}

/** Output type `loglikelihood`: how likely the target is, and whether the model would have written it. */
export function scoreTarget(plan: PlannedMetric[], { choices: [target] }: LikelihoodReply): Score {
  const graded = plan[0]?.name === "acc";
  if (!target || (graded && target.greedy === null))
    return unscorable("The server's reply lacks what the metric needs.");
  const metrics: Record<string, number> = { perplexity: target.logprob };
  if (target.greedy !== null) metrics.acc = Number(target.greedy);
  return { state: !graded ? "scored" : target.greedy ? "correct" : "wrong", answer: null, metrics };
}
