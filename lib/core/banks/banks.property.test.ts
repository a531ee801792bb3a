import fc from "fast-check";
import { expect, test } from "vitest";
import { letterOf, rowText } from "./draft";
import { readingsOf } from "./key-readings";
import { answerOf, KeyTally } from "./key-tally";
import { parseText } from "./parse-text";
import { entryReader, recogniseTable } from "./recognise-table";

const SEEDED = { seed: 20_250_101, numRuns: 400 };

function settled(entries, options = {}) {
  const tally = new KeyTally();
  for (const entry of entries) tally.add(entry);
  const { style, question, skipped } = tally.settle(options);
  const rows = entries.flatMap((entry) => {
    const answer = "reason" in entry || question ? "" : answerOf(readingsOf(entry), style);
    return typeof answer === "number" ? [JSON.parse(rowText(entry, answer))] : [];
  });
  return { rows, question, skipped };
}

const phrase = (...words) =>
  fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 5 }).map((some) => some.join(" "));
const prose = phrase(
  "Army",
  "the",
  "U.S.",
  "3.5",
  "km",
  "1944",
  "(FM",
  "3-0)",
  "é",
  "a,",
  '"go"',
  "50%",
  "x=y",
  "<b>",
  "&",
  "?",
  "I",
  "key",
);
const marked = phrase(
  "a",
  "{",
  "}",
  "=",
  "~",
  "#",
  ":",
  "\\",
  "\\n",
  "<i>",
  "&amp;",
  "]]>",
  "'",
  '"',
  "é",
).map((text) => `x ${text}`);
const banks = (text, option = text) =>
  fc.array(
    fc
      .tuple(
        text,
        fc.uniqueArray(option, { minLength: 2, maxLength: 6, selector: (one: string) => one.toLowerCase() }),
        fc.nat(),
      )
      .map(([question, choices, at]) => ({ question, choices, answer: at % choices.length })),
    { minLength: 1, maxLength: 8 },
  );
const proseBanks = banks(
  prose.map((text) => `What ${text}`),
  prose.map((text) => `Is ${text}`),
);

const layouts = fc
  .record({
    number: fc.constantFrom("", "1. ", "1) ", "Q1: ", "Question 1\n"),
    label: fc.constantFrom("A. ", "a) ", "(A) ", "  A)\t"),
    key: fc.constantFrom("letter", "text", "star", "list"),
    gap: fc.constantFrom("\n", "\n\n", "\n \n\n"),
    newline: fc.constantFrom("\n", "\r\n", "\r"),
    title: fc.constantFrom("", "Final exam\nName:\n\n"),
  })
  .filter(({ number, key }) => key !== "list" || number !== "");

function typed(bank, { number, label, key, gap, newline, title }, unkeyed = -1) {
  const labelOf = (at) => label.replace("a", letterOf(at).toLowerCase()).replace("A", letterOf(at));
  const blocks = bank.map(({ question, choices, answer }, index) => {
    const keyed = index !== unkeyed;
    const options = choices.map(
      (choice, at) => (keyed && key === "star" && at === answer ? "*" : "") + labelOf(at) + choice,
    );
    const stated = { letter: [`ANSWER: ${letterOf(answer)}`], text: [`Correct answer: ${choices[answer]}`] }[
      key
    ];
    return [number.replace("1", index + 1) + question, ...options, ...((keyed && stated) || [])].join("\n");
  });
  const list = bank.flatMap(({ answer }, index) =>
    index === unkeyed ? [] : `${index + 1}. ${letterOf(answer)}`,
  );
  if (key === "list" && list.length) blocks.push(["Answer key", ...list].join("\n"));
  return (title + blocks.join(gap)).replaceAll("\n", newline);
}

test("a typed exam gives back its questions in every layout", () => {
  fc.assert(
    fc.property(proseBanks, layouts, (bank, layout) => {
      expect(settled(parseText(typed(bank, layout)).entries)).toEqual({ rows: bank, skipped: [] });
    }),
    SEEDED,
  );
});

test("a question that lacks its key is listed, and disturbs no other", () => {
  fc.assert(
    fc.property(proseBanks, layouts, fc.nat(), (bank, layout, at) => {
      const unkeyed = at % bank.length;
      expect(settled(parseText(typed(bank, layout, unkeyed)).entries)).toMatchObject({
        rows: bank.toSpliced(unkeyed, 1),
        skipped: [{ reason: "It has no answer key." }],
      });
    }),
    SEEDED,
  );
});

test("GIFT and Moodle XML give back text full of their own syntax", () => {
  const gift = (text) => text.replace(/[~=#{}:\\]/g, "\\$&");
  const xml = (text) =>
    `<text>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</text>`;
  fc.assert(
    fc.property(banks(marked), fc.constantFrom(" ", "\n"), (bank, space) => {
      const asGift = bank.map(
        ({ question, choices, answer }) =>
          `${gift(question)} {${choices.map((choice, at) => (at === answer ? "=" : "~") + gift(choice)).join(space)}}`,
      );
      const asXml = bank.map(({ question, choices, answer }) => {
        const answers = choices.map(
          (choice, at) => `<answer fraction="${at === answer ? 100 : 0}">${xml(choice)}</answer>`,
        );
        return `<question type="multichoice"><questiontext format="plain_text">${xml(question)}</questiontext>${answers.join(space)}</question>`;
      });
      for (const text of [asGift.join("\n\n"), `<quiz>${asXml.join(space)}</quiz>`]) {
        expect(settled(parseText(text).entries)).toEqual({ rows: bank, skipped: [] });
      }
    }),
    SEEDED,
  );
});

test("a spreadsheet's keys are read rightly or asked about, even among options that look like keys", () => {
  const options = fc.constantFrom("0", "1", "2", "3", "4", "A", "B", "C", "north", "south");
  const styles = fc.constantFrom({ keyKind: "text" }, { keyKind: "label" }, { keyBase: 0 }, { keyBase: 1 });
  const order = fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6, 7], { minLength: 8 });
  fc.assert(
    fc.property(
      banks(
        prose.map((text) => `What ${text}`),
        options,
      ),
      styles,
      order,
      (bank, style: any, columns) => {
        const keyOf = ({ choices, answer }) =>
          ({ text: choices[answer], label: letterOf(answer) })[style.keyKind] ?? `${answer + style.keyBase}`;
        const header = ["Question", "Correct answer", ...[..."ABCDEF"].map((letter) => `Option ${letter}`)];
        const table = [header, ...bank.map((row) => [row.question, keyOf(row), ...row.choices])].map(
          (cells, at) => ({ line: at + 1, cells: columns.map((column) => cells[column] ?? "") }),
        );
        const entries = entryReader(recogniseTable(table, {})!)(table);
        const unaided = settled(entries);
        expect(unaided.rows).toEqual(unaided.question ? [] : bank);
        expect(settled(entries, style)).toEqual({ rows: bank, skipped: [] });
      },
    ),
    { ...SEEDED, numRuns: 2000 },
  );
});

test("any jumble of lines gives only sound rows, and reasons that quote none of it", () => {
  const start = fc.constantFrom(
    "",
    "1. ",
    "2. ",
    "1) ",
    "A. ",
    "B. ",
    "*C. ",
    "a) ",
    "Answer: ",
    "Key",
    "#Q ",
    "^ ",
    "::",
    "Level: ",
  );
  const line = fc
    .tuple(start, fc.constantFrom("", "secret", "A", "B", "2", "{=secret ~x}", "{", "}", "secret *"))
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(
      fc.array(line, { maxLength: 40, size: "max" }),
      fc.constantFrom("text", "gift"),
      (lines, format) => {
        const { rows, skipped } = settled(parseText(lines.join("\n"), format).entries, {
          keyBase: 1,
          keyKind: "label",
        });
        for (const { question, choices, answer } of rows)
          expect([question, choices[1], choices[answer]].every(Boolean)).toBe(true);
        for (const row of skipped)
          expect([row.line <= lines.length, row.reason.includes("secret")]).toEqual([true, false]);
      },
    ),
    { ...SEEDED, numRuns: 3000 },
  );
});
