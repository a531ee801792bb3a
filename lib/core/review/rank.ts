import { type Ballot, pollModels } from "./consensus";
import type { ReviewedQuestion, Suspect } from "./suspect";
import { createTextChecks } from "./text-checks";

/** The suspect questions, most suspect first. With no ballots, the text alone decides. */
export function rankSuspects(questions: ReviewedQuestion[], ballots: Ballot[]): Suspect[] {
  const polls = pollModels(questions, ballots);
  const check = createTextChecks(questions);
  return questions
    .flatMap((question, place) => {
      const { votes = [], finding } = polls[place] ?? {};
      const findings = [...(finding ? [finding] : []), ...check(question)];
      if (findings.length === 0) return [];
      const weight = findings.reduce((sum, found) => sum + found.weight, 0);
      const reasons = findings.map(({ kind, text }) => ({ kind, text }));
      return { weight, suspect: { position: question.position, reasons, votes } };
    })
    .sort((a, b) => b.weight - a.weight)
    .map(({ suspect }) => suspect);
}
