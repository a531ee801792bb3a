import { expect, test } from "vitest";
import { MANUAL_TERMS, manual } from "@/e2e/support/manual";
import { groupBy } from "@/lib/core/collections";
import { seededRandom } from "@/lib/core/stats/random";
import { balanceChoices, balancePairs } from "./balance";
import { planBriefs } from "./briefs";
import { spreadKeys } from "./forms";
import { maskTerms } from "./masked-terms";
import { pairSentences } from "./next-sentences";
import { readParagraphs } from "./prose";
import { judgeShortcuts } from "./report";
import { measureShortcuts } from "./shortcuts";
import { countWords } from "./words";

const passagesOf = (text) =>
  text.split("\n\n").map((text) => ({ documentId: 1, document: "", source: "", text }));
const TEXT = manual(300);
const paragraphs = readParagraphs(passagesOf(TEXT));
const counts = countWords([TEXT]);
const scores = (items) =>
  Object.fromEntries(measureShortcuts(items, counts).shortcuts.map(({ name, value }) => [name, value]));
const sentencesIn = (text) => readParagraphs(passagesOf(text)).flatMap(({ sentences }) => sentences);

const PROSE = "Commanders of U.S. forces are responsible for all that happens in training.";

test.each(["2-13. ", "B–4. ", "a. ", "(2) ", "DUTIES\n3-1. "])(
  "a sentence loses the numbering %j",
  (number) => {
    expect(sentencesIn(number + PROSE.replace(/\.$/, " (see ADP 7-0)."))).toEqual([PROSE]);
  },
);

test.each([
  "• Units are ready for all of the tasks that a commander gives them.",
  "THE ROLE OF THE COMMANDER IN TRAINING AND IN WAR.",
  "DEATH PENALTY Courts are bound by all of the rules that apply to them.",
  "Units are listed in table 3 with all of the tasks that they hold.",
  "Units are ready for z all tasks z any mission that a commander gives.",
  "Units are ready for all of the tasks.Leaders are ready for them too.",
  "Does not share any of the results with the members of a team.",
  "Leaders are responsible for 4-12 of the tasks that a unit holds.",
  "units are ready for all of the tasks that a commander gives them.",
  "Units are ready for all of the tasks that a commander",
])("no question is cut from %j", (text) => {
  expect(sentencesIn(text)).toEqual([]);
});

test("sentences on either side of a dropped one do not follow each other", () => {
  const text = `${PROSE} Units are listed in table 3 with their tasks. Soldiers are ready for all that a day may bring.`;
  expect(sentencesIn(text)).toHaveLength(3);
  expect(pairSentences(readParagraphs(passagesOf(text)), 10, seededRandom(1))).toEqual([]);
});

test("a masked sentence's key restores it, and every shortcut is exactly at chance", () => {
  const items = maskTerms(paragraphs, 202, seededRandom(1));
  expect(items).toHaveLength(200);
  for (const { stem, choices, answer, passage } of items) {
    expect(choices.filter((choice) => passage.text.includes(stem.replace("[MASK]", choice)))).toEqual([
      choices[answer],
    ]);
    expect(MANUAL_TERMS).toEqual(expect.arrayContaining(choices));
  }
  for (const score of Object.values(scores(items))) expect(score).toBeCloseTo(0.25);
});

test("next-sentence labels are right, and overlap tells nothing although neighbours share a topic", () => {
  const random = seededRandom(1);
  const items = balancePairs(pairSentences(paragraphs, 600, random), 300, counts, random);
  expect(items.filter(({ label }) => label)).toHaveLength(150);
  for (const { first, second, label } of items) expect(TEXT.includes(`${first} ${second}`)).toBe(label === 1);
  expect(Math.max(...Object.values(scores(items)))).toBeLessThan(0.55);

  const careless = paragraphs.map(({ sentences: [first, second] }, at) =>
    at % 2 ? { first, second, label: 1 } : { first, second: paragraphs[at + 1].sentences[1], label: 0 },
  );
  expect(scores(careless)["Word overlap"]).toBeGreaterThan(0.7);
  expect(judgeShortcuts(measureShortcuts(careless, counts)).text).toMatch(
    /^Better than chance.*word overlap/,
  );
});

const question = (key) => ({ stem: "Which?", choices: [key, "bbb", "ccccc", "ddddddd"], answer: 0 });

test("a key that is mostly longest and first is measured, and evened out", () => {
  const keys = [
    ...Array(70).fill("a".repeat(9)),
    ...["aa", "aaaa", "aaaaaa"].flatMap((key) => Array(10).fill(key)),
  ];
  const written = keys.map(question);
  const { chance, shortcuts } = measureShortcuts(written, counts);
  expect(chance).toBe(0.25);
  expect(shortcuts.slice(0, 3).map(({ value }) => value)).toEqual([1, 0.7, 0.1]);
  expect([shortcuts[1].low, shortcuts[1].high]).toEqual([expect.closeTo(0.604, 3), expect.closeTo(0.781, 3)]);

  const random = seededRandom(1);
  const kept = spreadKeys(balanceChoices(written, 100, counts, random), [], random);
  expect(kept.length).toBeGreaterThanOrEqual(40);
  expect(Math.max(...Object.values(scores(kept)))).toBeLessThan(0.3);
  for (const { choices, answer } of kept) expect(choices[answer]).toMatch(/^a+$/);
});

test("new keys go where the earlier ones are fewest", () => {
  const added = spreadKeys([question("a"), question("a")], [0, 0, 1, 1, 2, 2], seededRandom(1));
  expect(added.map(({ answer }) => answer)).toEqual([3, 3]);
});

test.each(["ssb", "para"])("half of the briefs for %s exchange one term for an unrelated one", (form) => {
  const briefs = groupBy(planBriefs(form, paragraphs, 40, seededRandom(1)), ({ replaced }) =>
    Boolean(replaced),
  );
  expect([briefs.get(true).length, briefs.get(false).length]).toEqual([20, 20]);
  for (const { given, original } of briefs.get(false)) expect(given).toBe(original);
  for (const { given, original, term, replaced } of briefs.get(true)) {
    expect(original).not.toContain(term);
    expect(given).toBe(original.replaceAll(replaced, term));
  }
});
