import { expect, test } from "vitest";
import { QuestionIndex } from "./question-index";
import { questionsIn, shownColumns } from "./question-text";
import { hashOfWords, wordsOf } from "./words";

const LONG =
  "A platoon leader receives a fragmentary order during a night movement. Which step of troop leading procedures doesn't wait?";
const QUESTIONS = [
  [LONG, ["First", "Second"]],
  ["What is a battalion?", ["A unit", "A rank", "A vehicle", "A map"]],
  ["Mission command is", ["a philosophy of trust", "a radio network", "a kind of tent", "a court"]],
  ["Which of the following is true?", ["Tanks float", "Rifles need cleaning", "Maps are edible"]],
  ["Name the six warfighting functions.", []],
  ["Défilade", ["cover", "parade", "retreat"]],
  ["营的指挥官是什么军衔？", []],
  ["Wie groß ist ein Zug?", []],
];

function indexOf(questions) {
  const index = new QuestionIndex();
  for (const [owner, [stem, options]] of questions.entries()) index.add(owner, { stem, options });
  return (...turns) => [...index.ownersIn(wordsOf(...turns))];
}
const find = indexOf(QUESTIONS);

test.each([
  [0, LONG.toUpperCase().replaceAll(" ", "\n").replace("'", "’")],
  [0, `Help me with my homework: "${LONG.replace("platoon", "pla\u00adtoon")}" Thanks!`],
  [0, "A platoon leader receives a fragmentary order during a night movement. What now?"],
  [1, "what is a battalion"],
  [1, "Quick quiz. WHAT IS\nA BATTALION? Be brief."],
  [2, "Complete it: mission command is (a) a court (b) a radio network (c) a philosophy of trust"],
  [3, "which of the following is true\nA. Maps are edible\nB. Tanks float\nC. Rifles need cleaning"],
  [4, "Task: name the six warfighting functions. Use a list."],
  [5, "Choose a synonym for defilade: 1) parade 2) cover 3) retreat"],
  [7, "WIE GROSS IST EIN ZUG?"],
  [6, "请回答：营的指挥官是什么军衔?"],
])("question %i is found in %j", (owner, text) => expect(find(text, "An answer.")).toEqual([owner]));

test.each([
  "Mission command is a philosophy of trust that lets subordinates act.",
  "Leaders must know what is a battalion task and what is not.",
  "Which of the following is true? Radios need batteries, or rivers run uphill.",
  "A platoon leader receives a fragmentary order and starts troop leading procedures.",
  "A vehicle in defilade has cover from direct fire.",
  "Students name the six warfighting functions before they plan.",
])("%j is ordinary text", (text) => expect(find(text)).toEqual([]));

test("a long name, a run of numbers or a borrowed definition does not make doctrine a question", () => {
  const definition = "a collective task that a unit trains on to be proficient in its assigned mission";
  const index = new QuestionIndex();
  index.add(0, {
    stem: "The enforcement mechanism of the International Covenant on Civil and Political Rights consists of",
    options: [],
  });
  index.add(1, { stem: "-4 + (-3) =", options: ["-7", "-1", "1", "7"] });
  index.add(2, { stem: `What is ${definition}?`, options: [] });
  const owners = (text, how) => [...index.ownersIn(wordsOf(text), how)];
  expect(owners("See article 4 of the International Covenant on Civil and Political Rights.")).toEqual([]);
  expect(owners("Table 4-3 is on page 1-7.")).toEqual([]);
  expect(owners(`An essential task means ${definition}.`, { publication: true })).toEqual([]);
  expect(owners(`An essential task means ${definition}.`)).toEqual([2]);
  expect(owners(`Review: what is ${definition}?`, { publication: true })).toEqual([2]);
});

test("two runs of words with one hash are not the same run", () => {
  const seen = new Map();
  const text = (n) => `alpha bravo charlie delta echo foxtrot x${n} y${n * 7}`;
  let n = 0;
  const hashOf = () => hashOfWords(wordsOf(text(n)).hashes);
  for (; !seen.has(hashOf()); n++) seen.set(hashOf(), n);
  expect(indexOf([[text(seen.get(hashOf())), []]])(text(n))).toEqual([]);
});

test("wording that many questions share hides none of them, and is no match by itself", () => {
  const lead = "For which of these two cases does the main actor do something clearly wrong";
  const own = (n) => Array.from({ length: 12 }, (_, word) => `w${n}x${word}`).join(" ");
  const findOne = indexOf(Array.from({ length: 50 }, (_, n) => [`${lead}? ${own(n)}`, []]));
  expect(findOne(`${lead}? ${own(49)}`)).toEqual([49]);
  expect(findOne(`${lead}? ${own(50)}`)).toEqual([]);
});

test("a row's question is what its task shows, without the passage", () => {
  const row = {
    id: "q1",
    context: "A page of doctrine.",
    question: "Who?",
    choices: { text: ["x", "y"], label: ["A", "B"] },
  };
  const task = { templates: { text: "{{context}}\n{{question}}", choices: "{{choices.text}}" } };
  const expected = [{ stem: "Who?", options: ["x", "y"] }];
  expect(questionsIn(JSON.stringify(row), shownColumns(Object.keys(row), task))).toEqual(expected);
  expect(questionsIn(JSON.stringify(row), shownColumns(Object.keys(row)))).toEqual(expected);
});
