import { sum } from "@/lib/core/collections";
import { type Estimate, Z_95 } from "./intervals";

/** One vote among two or more players. With no winner, they all tie. */
export interface Contest {
  players: string[];
  winner: string | null;
}

export const MIN_CONTESTS = 10;
/** Elo's scale: 400 points are odds of ten to one. */
const POINTS = 400 / Math.LN10;
const AVERAGE = 1000;
/** A weak normal prior on each strength, which keeps an unbeaten player's rating finite. */
const PRIOR_PRECISION = 1 / 3 ** 2;

/** Two players' places, and the first one's score: 1 or a half. */
type Game = [first: number, second: number, score: number];

export function among<Kind extends Contest>(contests: Kind[], players: Set<string>): Kind[] {
  return contests
    .map((contest) => ({ ...contest, players: contest.players.filter((one) => players.has(one)) }))
    .filter(({ players: left, winner }) => left.length > 1 && (winner === null || players.has(winner)));
}

/** The largest group in which each has enough contests, and all are linked by them. */
function comparable(contests: Contest[]): string[] {
  const counts = new Map<string, number>();
  for (const one of contests.flatMap(({ players }) => players)) counts.set(one, (counts.get(one) ?? 0) + 1);
  const enough = new Set([...counts.keys()].filter((one) => (counts.get(one) ?? 0) >= MIN_CONTESTS));
  if (enough.size < counts.size) return comparable(among(contests, enough));
  let groups: string[][] = [];
  for (const { players } of contests) {
    const touched = groups.filter((group) => players.some((one) => group.includes(one)));
    groups = [
      ...groups.filter((group) => !touched.includes(group)),
      [...new Set([...touched.flat(), ...players])],
    ];
  }
  return groups.sort((a, b) => b.length - a.length)[0] ?? [];
}

function gamesOf({ players, winner }: Contest, rated: string[]): Game[] {
  const places = players.map((one) => rated.indexOf(one));
  if (winner === null)
    return places.flatMap((a) => places.filter((b) => a < b).map((b): Game => [a, b, 0.5]));
  const best = rated.indexOf(winner);
  return places.filter((other) => other !== best).map((other) => [best, other, 1]);
}

const at = (values: number[] | undefined, place: number) => values?.[place] ?? 0;
const gap = (values: number[], [first, second]: Game) => at(values, first) - at(values, second);
const chance = (strengths: number[], game: Game) => 1 / (1 + Math.exp(-gap(strengths, game)));
const dot = (left: number[], right: number[]) => sum(left.map((value, place) => value * at(right, place)));

function add(values: number[] | undefined, place: number, amount: number) {
  if (values) values[place] = at(values, place) + amount;
}

/** Gauss-Jordan elimination. A positive definite matrix needs no pivoting. */
function inverse(matrix: number[][]): number[][] {
  let rows = matrix.map((row, place) => [...row, ...row.map((_, other) => Number(other === place))]);
  for (let place = 0; place < matrix.length; place++) {
    const pivot = (rows[place] ?? []).map((value, _, row) => value / at(row, place));
    rows = rows.map((row, other) =>
      other === place ? pivot : row.map((value, column) => value - at(row, place) * at(pivot, column)),
    );
  }
  return rows.map((row) => row.slice(matrix.length));
}

function newtonStep(strengths: number[], games: Game[]) {
  const slope = strengths.map((strength) => -strength * PRIOR_PRECISION);
  const curvature = strengths.map((_, row) =>
    strengths.map((_, column) => (row === column ? PRIOR_PRECISION : 0)),
  );
  for (const game of games) {
    const [first, second, score] = game;
    const expected = chance(strengths, game);
    const weight = expected * (1 - expected);
    add(slope, first, score - expected);
    add(slope, second, expected - score);
    add(curvature[first], first, weight);
    add(curvature[second], second, weight);
    add(curvature[first], second, -weight);
    add(curvature[second], first, -weight);
  }
  const covariance = inverse(curvature);
  return { covariance, step: covariance.map((row) => dot(row, slope)) };
}

/** Ratings around 1000 with 95% intervals, for the players that can be compared. */
export function bradleyTerry(contests: Contest[]): Map<string, Estimate> {
  const rated = comparable(contests);
  const byContest = among(contests, new Set(rated)).map((contest) => gamesOf(contest, rated));
  const games = byContest.flat();
  let strengths = rated.map(() => 0);
  let fit = newtonStep(strengths, games);
  for (let round = 0; round < 100 && fit.step.some((change) => Math.abs(change) > 1e-8); round++) {
    const { step } = fit;
    const damping = Math.max(1, ...step.map(Math.abs));
    strengths = strengths.map((strength, place) => strength + at(step, place) / damping);
    fit = newtonStep(strengths, games);
  }
  return new Map(
    rated.map((player, place) => {
      const fromAverage = rated.map((_, other) => Number(other === place) - 1 / rated.length);
      const influence = fit.covariance.map((row) => dot(row, fromAverage));
      const pull = (game: Game) => (game[2] - chance(strengths, game)) * gap(influence, game);
      // One vote's games are not independent, which the sandwich allows for. Alone, it trusts a clean sweep too much.
      const sandwich = sum(byContest.map((together) => sum(together.map(pull)) ** 2));
      const margin = Z_95 * POINTS * Math.sqrt(Math.max(sandwich, dot(fromAverage, influence)));
      const value = AVERAGE + POINTS * at(strengths, place);
      return [player, { value, low: value - margin, high: value + margin }];
    }),
  );
}
