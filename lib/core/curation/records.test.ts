import { expect, test } from "vitest";
import { columnsNamedIn, withTopic } from "./curated-task";
import { createFilter } from "./filters";
import { filterRules } from "./recipe";
import { ARMY_SEED_TOPICS, readSeedTopics } from "./seed-topics";
import { countWords, keywordsOf, topicName } from "./topic-names";

function reasons(rows, rules = {}) {
  const filter = createFilter(
    { filters: filterRules.parse(rules), text: ["text"], shown: ["text", "choices"] },
    rows.length,
  );
  return rows.map((row) => filter(typeof row === "string" ? { text: row } : row) ?? "kept");
}

test("a blank is ten underscores in a row, in the text or an option", () => {
  const rows = ["a _________ b _", "a __________ b", { text: "c", choices: ["_".repeat(12)] }];
  expect(reasons(rows)).toEqual(["kept", "blanks", "blanks"]);
  expect(reasons(rows, { blanks: false })).toEqual(["kept", "kept", "kept"]);
});

test("the paper's rule drops typographic marks, which folding keeps", () => {
  const rows = ["plain", "FM 3\u20130 \u201cdoesn\u2019t\u201d\u00a0say\u2026", "caf\u00e9", "\u{1F600}"];
  expect(reasons(rows, { nonAscii: "drop" })).toEqual(["kept", "nonAscii", "nonAscii", "nonAscii"]);
  expect(reasons(rows)).toEqual(["kept", "kept", "nonAscii", "nonAscii"]);
  expect(new Set(reasons(rows, { nonAscii: "keep" }))).toEqual(new Set(["kept"]));
});

test("duplicates differ only in case, spacing or typography, and not in options, signs or word breaks", () => {
  const same = ["It's  2 + 2", " IT\u2019S 2\n+ 2"];
  const different = ["It's 2 - 2", "It's 2 +2", { text: "It's 2 + 2", choices: ["4"] }];
  expect(reasons([...same, ...different])).toEqual(["kept", "duplicates", "kept", "kept", "kept"]);
  expect(reasons(same, { duplicates: false })).toEqual(["kept", "kept"]);
  const many = Array.from({ length: 200_000 }, (_, n) => `Record ${n % 150_000}`);
  expect(reasons(many).filter((reason) => reason === "kept")).toHaveLength(150_000);
});

test("numbers, lists and objects count as text, and empty cells do not", () => {
  const rows = [0, ["a", "b"], { body: "c" }, null, " ", [], undefined].map((text) => ({ text }));
  expect(reasons(rows)).toEqual(["kept", "kept", "kept", "empty", "empty", "empty", "empty"]);
});

test("a row gains its topic, and keeps its cells as they were written", () => {
  expect(withTopic('{"x":2.0,"9":12345678901234567890}', "topic", "0_a", "old")).toBe(
    '{"x":2.0,"9":12345678901234567890,"topic":"0_a"}',
  );
  expect(withTopic('{"topic":"Health","x":2.0}', "topic", "0_a", "old")).toBe(
    '{"old":"Health","x":2.0,"topic":"0_a"}',
  );
});

test("a task reads the columns in its code and paths, not the words of its wording", () => {
  const columns = ["question", "options", "answer", "topic", "source", "Model answer"];
  const settings = [
    "Give the answer on this topic: {{question.strip()}}",
    { source: "options.text" },
    "Model answer",
  ];
  expect(columnsNamedIn(settings, columns)).toEqual(["question", "options", "Model answer"]);
});

test("a topic is named by the words that set it apart, with seed keywords preferred", () => {
  const counted = (text) => {
    const counts = new Map();
    countWords(counts, text, 1);
    return counts;
  };
  const topics = [
    "The army army army fuel fuel fuel fuel the the the the convoy convoy convoy depot depot BSB BSB",
    "army ".repeat(30),
  ].map(counted);
  expect(topicName(0, keywordsOf(topics, [])[0])).toBe("0_fuel_convoy_depot_bsb");
  expect(topicName(0, keywordsOf(topics, ARMY_SEED_TOPICS)[0])).toBe("0_fuel_convoy_bsb_depot");
});

test("seed keywords are read as people type them", () => {
  expect(readSeedTopics("a, b c;d,\r\n\r\n e\tf \n")).toEqual([
    ["a", "b c", "d"],
    ["e", "f"],
  ]);
  expect(ARMY_SEED_TOPICS).toHaveLength(8);
});
