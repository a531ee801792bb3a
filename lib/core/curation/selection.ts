import { sum } from "@/lib/core/collections";
import { SELECTIONS, type SelectionSettings } from "./recipe";

/** Numbers of records by topic, then by label. */
export type Counts = number[][];

export const byLabel = (counts: Counts) =>
  (counts[0] ?? []).map((_, label) => sum(counts.map((ofTopic) => ofTopic[label] ?? 0)));

/** Algorithm 2: one from each in turn, passing over those that have run out. */
function inTurn(held: number[], size: number): number[] {
  const taken = held.map(() => 0);
  for (let left = size; left > 0; ) {
    const open = [...held.keys()].filter((at) => (taken[at] as number) < (held[at] as number));
    const least = Math.min(...open.map((at) => (held[at] as number) - (taken[at] as number)));
    const rounds = Math.min(least, Math.max(1, Math.floor(left / open.length)));
    for (const at of open.slice(0, left)) {
      (taken[at] as number) += rounds;
      left -= rounds;
    }
  }
  return taken;
}

/** Each gets the whole part of its share, and the largest remainders one more. */
function inProportion(held: number[], size: number): number[] {
  const total = sum(held) || 1;
  const taken = held.map((count) => Math.floor((count * size) / total));
  const remainder = (at: number) => ((held[at] as number) * size) % total;
  const order = [...held.keys()].sort((a, b) => remainder(b) - remainder(a));
  for (const at of order.slice(0, size - sum(taken))) (taken[at] as number)++;
  return taken;
}

/** The labels take turns, each choosing the topic that is furthest behind its weight. */
function withLevelLabels(held: Counts, weights: number[], size: number): Counts {
  const owed = inTurn(byLabel(held), size);
  const taken = held.map((ofTopic) => ofTopic.map(() => 0));
  const totals = held.map(() => 0);
  function choose(label: number): number {
    let [chosen, least] = [0, Number.POSITIVE_INFINITY];
    for (let topic = 0; topic < held.length; topic++) {
      const [has, total] = [taken[topic]?.[label] as number, totals[topic] as number];
      if (has === held[topic]?.[label]) continue;
      // Without this nudge, a label could meet the same topics at each of its turns.
      const excess = Math.max(-1, Math.min(1, has - total / owed.length));
      const ahead = (total + 0.5 + excess * 0.49) / (weights[topic] as number);
      if (ahead < least) [chosen, least] = [topic, ahead];
    }
    return chosen;
  }
  for (let round = 0, left = size; left > 0; round++) {
    for (const [label, count] of owed.entries()) {
      if (round >= count) continue;
      const topic = choose(label);
      ((taken[topic] as number[])[label] as number)++;
      (totals[topic] as number)++;
      left--;
    }
  }
  return taken;
}

/** How many records to take of each topic and label: `size` in all, or every one if there are fewer. */
export function quotasOf(held: Counts, { selection, balanceLabels, ...asked }: SelectionSettings): Counts {
  const sizes = held.map(sum);
  const size = Math.min(asked.size, sum(sizes));
  const level = selection === "round-robin";
  if (balanceLabels) return withLevelLabels(held, level ? sizes.map(() => 1) : sizes, size);
  const ofTopics = (level ? inTurn : inProportion)(sizes, size);
  return held.map((ofTopic, topic) => inProportion(ofTopic, ofTopics[topic] as number));
}

/** Total variation distance: the share of the selection that would have to change topic to match the source. */
export function distanceFromMix(held: Counts, taken: Counts): number {
  const [source, selected] = [held.map(sum), taken.map(sum)];
  const [all, size] = [sum(source), sum(selected)];
  return sum(source.map((count, topic) => Math.abs(count / all - (selected[topic] as number) / size))) / 2;
}

/** Every way to take `size` records, with its distance from the true mix. */
export function compareChoices(held: Counts, size: number) {
  const balancing = byLabel(held).length > 1 ? [false, true] : [false];
  return SELECTIONS.flatMap((selection) =>
    balancing.map((balanceLabels) => {
      const distance = distanceFromMix(held, quotasOf(held, { size, selection, balanceLabels }));
      return { selection, balanceLabels, distance };
    }),
  );
}
