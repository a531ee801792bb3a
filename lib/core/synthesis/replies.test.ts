import { expect, test } from "vitest";
import { checksFor } from "./checks";
import { checkPrompts, createConverter } from "./convert-chunk";
import { extendStreak, isHopeless, newStreak } from "./early-stop";
import { PRESETS } from "./presets";
import { readPair, readVerdict } from "./read-reply";

const whole = (text, cutOff = false) => ({ text, cutOff, reasoning: null });
const { recipe } = PRESETS.army;

test.each([
  "Question: Who signs?\nAnswer: The commander.",
  "Sure! Here it is:\r\n\r\n**Question:** Who signs?\r\n\r\n**Answer:** The commander.",
  "### Question\nWho signs?\n### Answer\nThe commander.",
  "((Q)): Who signs?\n((A)): The commander.",
  "```\nQ1: Who signs? Answer: The commander.\n```",
  "Who signs?\nANSWER: The commander.",
  "Question: Who signs?\nAnswer: The commander.\n\nQuestion: Who else?\nAnswer: Nobody.",
])("a pair is read from %j", (text) => {
  expect(readPair(whole(text))).toEqual({ question: "Who signs?", answer: "The commander." });
});

test.each([
  ["The commander signs.", false, "format"],
  ["Question: ...\nAnswer: ...", false, "format"],
  ["Question: Who?\nQuestion: When?\nAnswer: Now.", false, "format"],
  ["Question: Who?\nA: One\nB: Two\nAnswer: B", false, "format"],
  ["Here is a pair.\nAnswer: The commander.", false, "format"],
  ["Question: Who signs?\nAnswer: The comm", true, "cut_off"],
])("no pair is guessed from %j", (text, cutOff, reason) => {
  expect(readPair(whole(text, cutOff))).toBe(reason);
});

test.each([
  ["Reason: Sound.\nVerdict: PASS", true],
  ["**Verdict:** Pass.", true],
  ["PASS", true],
  ["Reason: It does not pass muster. Verdict: FAIL", false],
  ["FAIL - it is wrong", false],
  ["Verdict: PASS or FAIL", undefined],
  ["Verdict: PASS/FAIL", undefined],
  ['End with "Verdict: FAIL" or "Verdict: PASS".', undefined],
  ["Verdict: not PASS", undefined],
  ["Verdict: PASS\nVerdict: FAIL", undefined],
  ["Pass the pair only if all of these hold", undefined],
  ["It looks fine to me.", undefined],
])("the verdict in %j is %s", (text, passed) => {
  expect(readVerdict(whole(text))?.passed).toBe(passed);
});

test("a pass that was cut off is no pass", () => {
  expect(readVerdict(whole("Verdict: PASS\nHowever, the", true))).toBeNull();
});

const SOURCE =
  "Under AR 381–20, three U.S. BCTs conduct a passage of lines with 1,500 soldiers within 30 days.";

test.each([
  ["Under AR 381-20, 3 BCTs conduct the passage of lines with 1500 US soldiers.", undefined],
  ["1. A BCT conducts it.\n2. Soldiers have 30 days.", undefined],
  ["According to the passage, soldiers conduct it.", "mentions_source"],
  ["Based on the provided information, soldiers conduct it.", "mentions_source"],
  ["Soldiers conduct it within 3000 days.", "number"],
  ["Soldiers conduct it within 38 days.", "number"],
  ["TRADOC soldiers conduct it.", "acronym"],
  ["Who conducts it", "repeats"],
  ["Bananas ripen quickly beside apples because ethylene spreads.", "unrelated"],
])("the checks find in %j: %s", (answer, reason) => {
  expect(checksFor(SOURCE)({ question: "Who conducts it?", answer })?.reason).toBe(reason);
});

test("a contradiction may change a number, but its quotation may not", () => {
  const check = checksFor(SOURCE, "answer");
  expect(
    check({ question: "Contradict: soldiers have 30 days.", answer: "Soldiers have 90 days." }),
  ).toBeUndefined();
  expect(
    check({ question: "Contradict: soldiers have 31 days.", answer: "Soldiers have none." }).reason,
  ).toBe("number");
});

test("completion cuts between words at 25, 50 or 75%, and loses nothing", async () => {
  const text = Array.from({ length: 40 }, (_, place) => `w${place}`).join(" ");
  const cuts = new Set();
  for (let id = 0; id < 40; id++) {
    const { question, answer } = (await createConverter(recipe, {})({ id, origin: "", text }, "completion"))
      .passed.draft;
    expect(`${question.split("\n\n")[1]} ${answer}`).toBe(text);
    cuts.add(answer.split(" ")[0]);
  }
  expect([...cuts].sort()).toEqual(["w10", "w20", "w30"]);
});

test.each([
  [{ judge: "{{ question }} {{ answer }}" }, /judge prompt must contain {{ passage }}/],
  [{ generator: "{{ passage }} {% if %}" }, /generator prompt cannot be used/],
  [{ vocabulary: "{{ topic }}" }, /vocabulary prompt.*"topic"/],
])("the prompts %j are refused", (edited, message) => {
  expect(() => checkPrompts({ ...recipe.prompts, ...edited })).toThrow(message);
});

test("a job that turns bad late is stopped, but not by a short run of failures", () => {
  let streak = newStreak();
  const add = (times, passed) => {
    for (let n = 0; n < times; n++) streak = extendStreak(streak, passed, []);
  };
  add(2000, true);
  add(300, false);
  expect(isHopeless(streak)).toBe(false);
  add(1700, false);
  expect(isHopeless(streak)).toBe(true);
});
