import { text } from "node:stream/consumers";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { decodeText } from "./decode";

const decode = (...pieces) => text(decodeText("exam.csv", pieces));
const table = (...questions) => `question,answer\r\n${questions.map((asked) => `${asked},A\r\n`).join("")}`;
const PLAIN = "Which of these orders does the commander give to the staff before the operation begins?";
const ENGLISH = table(PLAIN, "What is the commander’s intent?", "Who said “hold the line” and when?");
const RUSSIAN = table(
  "Кто подписывает приказ о начале операции и передаёт его в штаб?",
  "Какое подразделение отвечает за снабжение войск во время марша?",
);
const JAPANESE = table("作戦命令に署名するのは誰ですか", "行軍中の補給を担当する部隊はどれですか");

test.for([
  ["utf8", ENGLISH],
  ["utf16le", ENGLISH],
  ["utf16be", ENGLISH],
  ["windows-1252", ENGLISH],
  ["windows-1252", table("Café at 5 °C?")],
  ["macroman", table(...Array(300).fill(PLAIN), "What is the commander’s intent?")],
  ["windows-1251", RUSSIAN],
  ["shift_jis", JAPANESE],
])("reads %s (case %$)", async ([encoding, written]) => {
  expect(await decode(iconv.encode(written, encoding))).toBe(written);
});

test.for(["utf8", "utf16le", "utf16be"])("leaves out the byte-order mark of %s", async (encoding) => {
  const written = table(...Array(20).fill(PLAIN), RUSSIAN);
  const bytes = iconv.encode(written, encoding, { addBOM: true });
  expect(await decode(bytes.subarray(0, -21), bytes.subarray(-21))).toBe(written);
});

test.for([
  ["too little Russian to tell", [iconv.encode(table("Кто это?"), "windows-1251")]],
  ["too little Greek to tell", [iconv.encode(table("Ποιος;"), "windows-1253")]],
  ["UTF-8 and then Windows-1252", [Buffer.from(ENGLISH), iconv.encode(ENGLISH, "windows-1252")]],
  ["too little Mac Roman to tell", [iconv.encode(ENGLISH, "macroman")]],
  ["Shift JIS and then UTF-8", [iconv.encode(JAPANESE, "shift_jis"), Buffer.from(JAPANESE)]],
  ["half a character at the end", [Buffer.from("a,é").subarray(0, -1)]],
])("refuses %s", async ([, pieces]) => {
  await expect(decode(...pieces)).rejects.toThrow(/^exam.csv .* Save it as UTF-8\.$/);
});
