import { expect, test } from "vitest";
import { NO_VOTE, weighModels } from "./consensus";
import { chancesOfWrongKey } from "./key-odds";
import { rankSuspects } from "./rank";

const bank = (...questions) =>
  questions.map((given, position) => {
    const { stem = `Question ${position}?`, options = ["w", "x", "y", "z"], keys = [0] } = given;
    return { position, stem, options, keys, answers: keys.map((key) => options[key]) };
  });
const plain = bank(...Array(60).fill({}));
const ballot = (mistakes) => Int16Array.from(plain, (_, place) => mistakes[place] ?? 0);
const reasonsOf = (...questions) =>
  rankSuspects(bank(...questions), []).map(({ position, reasons }) => [
    position,
    ...reasons.map(({ text }) => text),
  ]);

test("unanimous disagreement outranks a majority, and a lone dissenter raises no suspicion", () => {
  const ballots = [
    ballot({ 3: 1, 9: 2, 20: 1 }),
    ballot({ 3: 1, 9: 2, 21: 1 }),
    ballot({ 9: 2, 22: 1, 23: 3 }),
  ];
  expect(rankSuspects(plain, ballots)).toEqual([
    {
      position: 9,
      votes: [0, 0, 3, 0],
      reasons: [{ kind: "consensus", text: "3 of 3 models chose C, and none chose the key, A." }],
    },
    {
      position: 3,
      votes: [1, 2, 0, 0],
      reasons: [{ kind: "consensus", text: "2 of 3 models chose B, and 1 chose the key, A." }],
    },
  ]);
});

test("copies of one model do not outvote two others", () => {
  const mistakesFrom = (first) => ballot(Object.fromEntries([0, 1, 2, 3, 4, 5].map((n) => [first + n, 1])));
  const copies = Array(5).fill(mistakesFrom(0));
  expect(rankSuspects(plain, [...copies, mistakesFrom(10), mistakesFrom(20)])).toEqual([]);
});

test("a model at chance, or one that gave no answers, has no say", () => {
  const guessing = Int16Array.from(plain, (_, place) => place % 4);
  const silent = new Int16Array(plain.length).fill(NO_VOTE);
  expect(weighModels(plain, [guessing, silent])).toEqual([0, 0]);
  expect(rankSuspects(plain, [guessing, silent])).toEqual([]);
});

test("equal evidence counts for more among other doubtful keys", () => {
  const ratios = Array.from({ length: 400 }, (_, place) => (place < 30 || place === 300 ? 20 : 0.05));
  const chances = chancesOfWrongKey(ratios);
  expect(chances[15]).toBeGreaterThan(2 * chances[300]);
  expect(chancesOfWrongKey([19])[0]).toBeCloseTo(0.5);
});

test("duplicates are found whatever their spacing, case and order of options, and conflicts come first", () => {
  expect(
    reasonsOf(
      { stem: "Who leads?" },
      { stem: "who  leads? ", options: ["x", "w", "y", "z"], keys: [1] },
      { stem: "Who follows?" },
      { stem: "Who follows?", keys: [2] },
      { stem: "Who leads?", options: ["a", "b"] },
    ),
  ).toEqual([
    [2, "Question 4 is the same, but has another key."],
    [3, "Question 3 is the same, but has another key."],
    [1, "It repeats question 1."],
  ]);
});

test("identical options matter most when one is the key, and letter case tells options apart", () => {
  expect(
    reasonsOf({ options: ["a", "b", "b "] }, { options: ["a", "b", "a"] }, { options: ["AA", "Aa", "aa"] }),
  ).toEqual([
    [1, "Options A and C are the same, but only one counts as right."],
    [0, "Options B and C are the same."],
  ]);
});

test("a blank is ragged when its length is not the bank's usual one", () => {
  const stems = ["A _____ leads.", "B _____ follows.", "C _________ waits.", "What does __init__ do?"];
  expect(reasonsOf(...stems.map((stem) => ({ stem })))).toEqual([
    [2, "It has a blank of 9 underscores, where the usual blank has 5."],
  ]);
});

test.each([
  ["Which unit is shown in Figure 3-1?", true],
  ["Using the map below, find the grid.", true],
  ["According to the passage, who decides?", true],
  ["In the scenario above, what comes first?", true],
  ["Given your answer to the previous question, what follows?", true],
  ["What is the slope of the graph of y = 2x?", false],
  ["What followed from the passage of the act?", false],
  ["Which figure of speech is this?", false],
  [`${"The patrol moved at dawn. ".repeat(12)}According to the passage, when did it move?`, false],
])("%s lacks its context: %s", (stem, lacks) => {
  expect(rankSuspects(bank({ stem }), []).map(({ reasons }) => reasons[0].kind)).toEqual(
    lacks ? ["missing-context"] : [],
  );
});

test("a guesser that was lucky raises no suspicion", () => {
  const rightOn = (count) => Int16Array.from(plain, (_, place) => (place < count ? 0 : 1 + (place % 3)));
  expect(rankSuspects(plain, [rightOn(20)])).toEqual([]);
  expect(rankSuspects(plain, [rightOn(24)])).toHaveLength(36);
});
