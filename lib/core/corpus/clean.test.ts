import fc from "fast-check";
import { expect, test } from "vitest";
import { toChunks } from "./chunks";
import { clean } from "./clean";
import { plainTextLines } from "./plain-text";

const cleaned = (text, file = "notes.txt") => clean(plainTextLines(text), file, "standard");
const kept = (text) => cleaned(text).blocks.flatMap((block) => (block.removed ? [] : block.text));
const BODY = Array.from({ length: 40 }, (_, n) => `Sentry ${n} halts every vehicle at the gate.`).join(
  "\n\n",
);

test.each([
  `CUI\n\n${BODY}`,
  `${BODY}\n\nUNCLASSIFIED//FOUO`,
  `Gate duty\nFor Official Use Only\n\n${BODY}`,
  `CUI//SP-CTI\n${BODY}`,
  `CONTROLLED UNCLASSIFIED INFORMATION\nCUI\n\n${BODY}`,
  `Gate duty\n\nDISTRIBUTION STATEMENT C. Distribution authorized to U.S. Government agencies.\n\n${BODY}`,
  `Gate duty\n\nDISTRIBUTION RESTRICTION:\nDistribution authorized to the DOD and its contractors only.\n\n${BODY}`,
  `Gate duty\n\nDISTRIBUTION RESTRICTION: U.S. Government agencies only.\n\n${BODY}`,
  `Gate duty\n\nDistribution Statement F: Further dissemination only as directed.\n\n${BODY}`,
  `${BODY}\n\na. (CUI) The gate code changes daily.\n\n${BODY}`,
  `FOUO FM 9-9 GATES JUNE 2020 DISTRIBUTION is wide. ${BODY.repeat(9).replaceAll("\n", " ")}`,
])("a document that restricts itself is marked: %#", (text) => {
  expect(cleaned(text).marking).not.toBeNull();
});

test.each([
  "DISTRIBUTION RESTRICTION: Approved for public release; distribution is unlimited.",
  "DISTRIBUTION RESTRICTION:\nApproved for public release, distribution is unlimited.",
  "DISTRIBUTION STATEMENT A. Approved for public release.",
  "Distribution. This regulation is intended for command levels C, D, and E.",
  "The course covers material that is For Official Use Only.",
  "Soldiers must protect controlled unclassified information\n(CUI) At all times.",
  "A manual that bears\ndistribution statement C. must be locked away.",
  "Mark such a report with\nDistribution Statement D. It is then kept in the safe.",
  "CUI is marked at the top of each page. FOUO is no longer used.",
  "Glossary\n\nCUI\ncontrolled unclassified information\n\nFOUO\nfor official use only",
  "Glossary\n\nCUI\nControlled Unclassified Information",
])("one that only mentions a marking is not: %s", (text) => {
  expect(cleaned(`Gate duty\n\n${text}\n\n${BODY}`).marking).toBeNull();
});

test.each([
  [
    "Field Manual\nNo. 3-21.8\n\nInfantry\n\nMay 3, 2019",
    "x.txt",
    ["FM", "3-21.8", "Infantry", "2019-05-03"],
  ],
  ["*DA PAM 600–25\n\nCareers\n\nSept. 2020", "x.txt", ["PAM", "600-25", "Careers", "2020-09"]],
  [
    "See the rules in force.\n\nAR 25-30 governs this.",
    "ARN1-TC_3-22.9-000.txt",
    ["TC", "3-22.9", "ARN1-TC_3-22.9-000", null],
  ],
  ["Memo\n\nReferences:\nAR 25-30", "memo.txt", [null, null, "Memo", null]],
  ["AR 25-30 governs this.", "memo 12-3.txt", [null, null, "memo 12-3", null]],
])("%j is identified", (text, file, facts) => {
  const { type, number, title, date } = cleaned(text, file);
  expect([type, number, title, date]).toEqual(facts);
});

test("text without line breaks loses its running lines, and no words of the body", () => {
  const page = (n) =>
    `${n % 2 ? `Gate Duty 3 May 2019 FM 9-9 1-${n}` : `Chapter 1 1-${n} FM 9-9 3 May 2019`} `;
  const halves = ["every gate. ", `${"The sentry stays awake. ".repeat(60)}The sentry guards `];
  const text = kept([1, 2, 3, 4, 5, 6].map((n) => halves.join("") + page(n)).join("")).join(" ");
  expect(text).toBe(halves.join("").repeat(6).trim());
});

test("a price list, and the text after an unrecognised heading, are kept", () => {
  const prices = [
    "Rifle cleaning kit ....... 12",
    "Field jacket liner ....... 40",
    "Entrenching tool ....... 18",
    "Canteen and cover ....... 9",
  ];
  expect(kept(prices.join("\n")).join(" ")).toBe(prices.join(" "));
  const after = kept(`References\n\nFM 3-0, Operations\n\nGATE DUTY\n\n${BODY}`);
  expect(after.filter((text) => text.startsWith("Sentry"))).toHaveLength(40);
});

test("chunks hold every word once, end with a sentence, and know their pages", () => {
  const sentence = fc.constantFrom(
    "The U.S. Army acts.",
    "See para. 3 of AR 1–1.",
    "Gen. Lee left!",
    "It rains.",
  );
  const sentences = fc.array(sentence, { minLength: 1, maxLength: 300, size: "max" });
  fc.assert(
    fc.property(fc.array(sentences, { minLength: 1, maxLength: 5 }), (paragraphs) => {
      const blocks = paragraphs.map((list, place) => ({ text: list.join(" "), page: place + 1 }));
      const chunks = toChunks(blocks);
      expect(chunks.flatMap(({ text }) => text.split(/\s/))).toEqual(
        blocks.flatMap(({ text }) => text.split(" ")),
      );
      for (const { text } of chunks) expect(text).toMatch(/^.{1,1900}(?:acts\.|1\.|left!|rains\.)$/s);
      expect([chunks[0].firstPage, chunks.at(-1).lastPage]).toEqual([1, blocks.length]);
    }),
  );
});
