import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { PUBLIC_DATA } from "@/e2e/support/command";
import { seededRandom } from "@/lib/core/stats/random";
import { createDuplicateFinder } from "./duplicates";
import { repliesOf } from "./example";
import { claimsMaker } from "./maker-claims";
import { drawGroups, portionSizes } from "./mix";
import { kindOfColumns, readExample } from "./read-example";
import { PART_CHARACTERS, splitText } from "./split-text";
import { wordsOf } from "./words";

const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const read = (row) => readExample(JSON.stringify(row), kindOfColumns(Object.keys(row)));

describe("layouts", () => {
  test.each([
    { instruction: "Add.", input: "2 and 2", output: "4" },
    { " Instruction": "Add.", INPUT: "2 and 2", Output: 4, text: "ignored" },
    { instruction: "Add.", instances: [{ input: "2 and 2", output: "4" }] },
    { prompt: "Add.\n\n2 and 2", completion: "4" },
    {
      conversations: [
        { from: "Human", value: "Add.\n\n2 and 2" },
        { from: "gpt", value: "4" },
      ],
    },
    { messages: [user([{ type: "text", text: "Add.\n\n2 and 2" }]), assistant("4"), user("Thanks")] },
  ])("%j is the same conversation", (row) => {
    expect(read(row)).toEqual({ messages: [user("Add.\n\n2 and 2"), assistant("4")] });
  });

  test.each([
    { prompt: "Q", chosen: "yes", rejected: "no" },
    { prompt: [user("Q")], chosen: "yes", rejected: "no" },
    { prompt: "Q", chosen: [user("Q"), assistant("yes")], rejected: [user("Q"), assistant("no")] },
    { messages: [user("Q")], chosen: assistant("yes"), rejected: assistant("no") },
  ])("%j is the same preference", (row) => {
    expect(read(row)).toEqual({ messages: [user("Q")], chosen: assistant("yes"), rejected: assistant("no") });
  });

  test.each([
    { instruction: "Add.", output: " " },
    { instruction: null, output: "4" },
    { messages: [null, assistant("4")] },
    { messages: [user("Q"), { role: "tool", content: "{}" }, assistant("4")] },
    { messages: [user([{ type: "image_url" }, { text: "What is it?" }]), assistant("A cat")] },
    { prompt: "Q", chosen: "same", rejected: "same" },
  ])("%j is unusable", (row) => expect(read(row)).toBeUndefined());
});

describe("claims of a maker", () => {
  test.each([
    "As an AI language model developed by OpenAI, I cannot do that.",
    "Hello! I’m ChatGPT.",
    "I am a large language model,\ntrained by Google.",
    "My name is Claude, an AI assistant.",
    "I was created by researchers at a university.",
    "I am an assistant. Anthropic trained me.",
    "Hello, I am {{name}}.",
    "我是由某公司开发的助手。",
    "{{author}} 写出了我。",
    "As {{name}}, I can help with that.",
  ])("%j is one", (reply) => expect(claimsMaker(reply)).toBe(true));

  test.each([
    "ChatGPT is a language model developed by OpenAI.",
    "I was trained by my drill sergeant, the private wrote.",
    "I am Claude, a baker from Lyon.",
    "As an AI, I have no opinion on that.",
    "No, I am not ChatGPT.",
    "I am happy to explain how a language model is trained by gradient descent.",
  ])("%j is none", (reply) => expect(claimsMaker(reply)).toBe(false));

  test("the site's own name is kept", () => {
    expect(claimsMaker("I am Scout, an AI model trained by the Academy.", "the academy")).toBe(false);
    expect(claimsMaker("I am an AI model trained by OpenAI.", "the academy")).toBe(true);
  });

  test.skipIf(!PUBLIC_DATA)("every chat of a public identity set is found, and no ordinary task", () => {
    const file = (name) => readFileSync(`${PUBLIC_DATA}/instructions/${name}`, "utf8");
    const claims = (row) => repliesOf(read(row)).some((reply) => claimsMaker(reply));
    expect(JSON.parse(file("sharegpt-identity.json")).filter((row) => !claims(row))).toEqual([]);
    const kept = JSON.parse(file("alpaca-identity.json")).filter((row) => !claims(row));
    expect(kept.filter(({ output }) => output.includes("{{"))).toEqual([]);
    const seeds = file("self-instruct-seed-tasks.jsonl").trim().split("\n");
    expect(seeds.map((line) => JSON.parse(line)).filter(claims)).toEqual([]);
  });
});

test("a duplicate has the same numbers, and a like prompt and reply", () => {
  const kept = [];
  const find = createDuplicateFinder((id) => kept[id]);
  function offer(...texts) {
    const parts = texts.map((text) => wordsOf(text).hashes);
    return find(parts, kept.length) ?? (kept.push(parts) && "new");
  }
  const long = `Under AR 350-1 a commander plans, prepares, executes and assesses the training of the unit, gives
    subordinates the time and the resources that they need, checks that every leader is certified before an event
    begins, records the results, and retrains the tasks in which the unit fell short of the standard`;
  expect(offer("Who trains?", long)).toBe("new");
  expect(offer("WHO  TRAINS", long.replaceAll(",", " ;\n"))).toBe("exact");
  expect(offer("Who trains?", `${long} at once`)).toBe("near");
  expect(offer("Who trains?", long.replace("350-1", "350-2"))).toBe("new");
  expect(offer(`${long}. Is this so?`, "Yes")).toBe("new");
  expect(offer(`${long}. Is this not so?`, "No")).toBe("new");
});

test("a ratio gives the largest mix that keeps it, and a count what there is", () => {
  const byRatio = [
    { usable: 500, ratio: 5 },
    { usable: 900, ratio: 3 },
  ];
  const others = [{ usable: 9, count: 4 }, { usable: 9, count: 40 }, { usable: 7 }];
  expect(portionSizes([...byRatio, ...others])).toEqual([500, 300, 4, 9, 7]);
});

test("validation takes the smallest document if all are too large, and never the only one", () => {
  const rows = (...sizes) => sizes.flatMap((size, group) => Array(size).fill(group));
  expect([...drawGroups(rows(60, 10, 30), 0.05, seededRandom(1))]).toEqual([1]);
  expect(drawGroups(rows(100), 0.05, seededRandom(1)).size).toBe(0);
  expect(drawGroups(rows(...Array(100).fill(2)), 0.05, seededRandom(1)).size).toBe(5);
});

test.each(["One more sentence. ", "word ", "A paragraph.\n\n", "a😀"])(
  "a text of %j loses nothing in parts",
  (piece) => {
    const text = piece.repeat(5000);
    const parts = splitText(text);
    expect(parts.every((part) => part.length <= PART_CHARACTERS && part.isWellFormed())).toBe(true);
    expect(parts.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
  },
);
