/** What is believed before any answer is seen, and how many questions' worth of evidence that belief is. */
const PRIOR = { rate: 0.05, questions: 50 };
/** On each side of a question. */
const NEIGHBOURS = 50;
const ROUNDS = 20;

/**
 * Each question's chance of a wrong key, from how much likelier its votes are under a wrong key than under
 * a right one. Wrong keys come in runs (one careless source, an answer list that slipped a line), so the
 * rate around each question is estimated from its neighbours, by expectation maximization.
 */
export function chancesOfWrongKey(ratios: number[]): number[] {
  let chances = ratios.map(() => PRIOR.rate);
  for (let round = 0; round < ROUNDS; round++) {
    const before = new Float64Array(ratios.length + 1);
    for (const [place, chance] of chances.entries()) before[place + 1] = (before[place] ?? 0) + chance;
    chances = chances.map((own, place) => {
      const [from, to] = [Math.max(0, place - NEIGHBOURS), Math.min(ratios.length, place + NEIGHBOURS + 1)];
      const wrongNearby = (before[to] ?? 0) - (before[from] ?? 0) - own;
      const rate = (wrongNearby + PRIOR.rate * PRIOR.questions) / (to - from - 1 + PRIOR.questions);
      return 1 / (1 + (1 - rate) / (rate * (ratios[place] ?? 1)));
    });
  }
  return chances;
}
