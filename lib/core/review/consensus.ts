import { sum } from "@/lib/core/collections";
import { chancesOfWrongKey } from "./key-odds";
import { type Finding, optionLabel, type ReviewedQuestion } from "./suspect";

/** One model's chosen option for each question, or `NO_VOTE`. */
export type Ballot = Int16Array;
export const NO_VOTE = -1;
/** In standard deviations of a guesser's score. */
const LUCK = 2;

const isWrong = ({ keys }: ReviewedQuestion, vote: number) => !keys.includes(vote);

/**
 * The log-likelihood ratio that one vote carries, if the model's mistakes fall evenly on the other options
 * (Nitzan and Paroush, 1982). A model whose score a lucky guesser could reach carries nothing.
 */
function reliability(questions: ReviewedQuestion[], ballot: Ballot): number {
  let [right, wrong, rightByChance, variance] = [0, 0, 0, 0];
  for (const [place, question] of questions.entries()) {
    const vote = ballot[place] ?? NO_VOTE;
    if (vote === NO_VOTE) continue;
    if (isWrong(question, vote)) wrong++;
    else right++;
    const chance = question.keys.length / question.options.length;
    rightByChance += chance;
    variance += chance * (1 - chance);
  }
  if (right - rightByChance <= LUCK * Math.sqrt(variance)) return 0;
  const logOdds = (hits: number) => Math.log((hits + 1) / (right + wrong - hits + 1));
  return logOdds(right) - logOdds(rightByChance);
}

/** Of the questions that either model got wrong, the share where both gave the same wrong answer. */
function likeness(questions: ReviewedQuestion[], first: Ballot, second: Ballot): number {
  let [same, either] = [0, 0];
  for (let place = 0; place < questions.length; place++) {
    const question = questions[place] as ReviewedQuestion;
    const [a = NO_VOTE, b = NO_VOTE] = [first[place], second[place]];
    if (a === NO_VOTE || b === NO_VOTE || !(isWrong(question, a) || isWrong(question, b))) continue;
    either++;
    if (a === b) same++;
  }
  return (same + 1) / (either + 1);
}

/** Each model's say: its reliability, shared with the models that make the same mistakes. */
export function weighModels(questions: ReviewedQuestion[], ballots: Ballot[]): number[] {
  return ballots.map((ballot) => {
    const copies = sum(ballots.map((other) => likeness(questions, ballot, other)));
    return reliability(questions, ballot) / copies;
  });
}

interface Tally {
  option: number;
  votes: number;
  /** The weights of the models that chose it. */
  support: number;
}

function describeVotes(tallies: Tally[], rival: Tally, keys: number[]): string {
  const voters = sum(tallies.map(({ votes }) => votes));
  const forKey = sum(keys.map((key) => tallies[key]?.votes ?? 0));
  const [chosen, key] = [optionLabel(rival.option), keys.map(optionLabel).join(" or ")];
  return voters === 1
    ? `The one model that answered chose ${chosen}, but the key is ${key}.`
    : `${rival.votes} of ${voters} models chose ${chosen}, and ${forKey || "none"} chose the key, ${key}.`;
}

/** Each question's votes by option, with a finding where another option outweighs the key. */
export function pollModels(
  questions: ReviewedQuestion[],
  ballots: Ballot[],
): { votes: number[]; finding?: Finding }[] {
  const weights = weighModels(questions, ballots);
  const polls = questions.map(({ options, keys }, place) => {
    const tallies = options.map((_, option): Tally => ({ option, votes: 0, support: 0 }));
    for (const [model, ballot] of ballots.entries()) {
      const tally = tallies[ballot[place] ?? NO_VOTE];
      if (!tally) continue;
      tally.votes++;
      tally.support += weights[model] ?? 0;
    }
    const forKey = sum(keys.map((key) => tallies[key]?.support ?? 0));
    const others = tallies
      .filter(({ option }) => !keys.includes(option))
      .sort((a, b) => b.support - a.support);
    const [rival] = others;
    return {
      votes: tallies.map(({ votes }) => votes),
      ratio: rival ? sum(others.map(({ support }) => Math.exp(support - forKey))) / others.length : 1,
      text: rival && rival.support > forKey && describeVotes(tallies, rival, keys),
    };
  });
  const chances = chancesOfWrongKey(polls.map(({ ratio }) => ratio));
  return polls.map(({ votes, text }, place) =>
    text ? { votes, finding: { kind: "consensus", text, weight: chances[place] ?? 0 } } : { votes },
  );
}
