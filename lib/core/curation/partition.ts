import { sum } from "@/lib/core/collections";
import { centresOf, kMeans, type Limits, merge, smooth } from "./clusters";
import { drawFromGroups, sizesOf } from "./draw";
import { cosine, countOf, emptyRows, LENGTH, type Multiply, type Rows, release, rowOf } from "./vectors";

const CENTRES = 256;
const NEIGHBOURS = 10;
/** Groups as alike as this are one topic, even when there is room for more. */
const SAME_TOPIC = 0.7;
/** Chance weighs most on a small sample, which is also the cheapest to cluster again. */
const MOST_ATTEMPTS = 12;
const ROWS_IN_ALL_ATTEMPTS = 12_288;
/** The best attempts, this part of them, vote on the topics. */
const VOTING = 0.4;
/** Whole numbers keep the products exact. */
const VOTE = 1000;

/** Rows fall into many small groups, and those into topics, so that a topic need not be round. */
export interface Partition {
  centreOfRow: number[];
  topicOfCentre: number[];
}

export const topicOfRows = ({ centreOfRow, topicOfCentre }: Partition) =>
  centreOfRow.map((centre) => topicOfCentre[centre] as number);

/** How like its topic each row is. */
export function fitsOf(rows: Rows, partition: Partition): number[] {
  const topicOfRow = topicOfRows(partition);
  const topics = centresOf(rows, topicOfRow);
  return topicOfRow.map((topic, row) => cosine(rowOf(rows, row), rowOf(topics, topic)));
}

async function attempt(
  rows: Rows,
  limits: Limits,
  random: () => number,
  multiply: Multiply,
): Promise<Partition> {
  const centreOfRow = await kMeans(
    rows,
    drawFromGroups(new Uint8Array(countOf(rows)), [CENTRES], random),
    multiply,
  );
  const centres = centresOf(rows, centreOfRow);
  const sizes = sizesOf(centreOfRow, countOf(centres));
  const topicOfCentre = merge(await multiply(centres, centres), sizes, limits, SAME_TOPIC * LENGTH ** 2);
  return { centreOfRow, topicOfCentre };
}

/** Joins the first voter's small groups by how often the voters put their rows in one topic. */
async function consensus(voters: Partition[], limits: Limits, multiply: Multiply): Promise<Partition> {
  const {
    centreOfRow,
    topicOfCentre: { length },
  } = voters[0] as Partition;
  const sizes = sizesOf(centreOfRow, length);
  const votes = emptyRows(length, voters.length * limits.most);
  for (const [voter, partition] of voters.entries()) {
    for (const [row, topic] of topicOfRows(partition).entries()) {
      const centre = centreOfRow[row] as number;
      (rowOf(votes, centre)[voter * limits.most + topic] as number) += VOTE / (sizes[centre] as number);
    }
  }
  votes.values = votes.values.map(Math.round);
  const majority = (voters.length * VOTE ** 2) / 2;
  return { centreOfRow, topicOfCentre: merge(await multiply(votes, votes), sizes, limits, majority) };
}

export async function partitionRows(rows: Rows, most: number, random: () => number, multiply: Multiply) {
  const count = countOf(rows);
  const neighbours = Math.min(NEIGHBOURS, Math.floor(count / most / 2));
  const limits = { most, leastSize: neighbours / 2 };
  const smoothed = await smooth(rows, neighbours, multiply);
  const attempts: (Partition & { fit: number })[] = [];
  do {
    const partition = await attempt(smoothed, limits, random, multiply);
    attempts.push({ ...partition, fit: sum(fitsOf(rows, partition)) });
  } while (attempts.length < Math.min(MOST_ATTEMPTS, Math.floor(ROWS_IN_ALL_ATTEMPTS / count)));
  release(smoothed.values);
  attempts.sort((a, b) => b.fit - a.fit);
  return consensus(attempts.slice(0, Math.ceil(attempts.length * VOTING)), limits, multiply);
}
