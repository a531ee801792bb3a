import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { fileWith, wordParagraph, wordRun, wordTable, zipOf } from "@/e2e/data-files";
import { at, column, pdfOf, regulation } from "@/e2e/pdf-files";
import { readPdf } from "./pdf";
import { readDocument } from "./read-document";
import { readInThread } from "./reader-pool";

const request = (name, content, options = {}) => ({
  path: fileWith(name, content),
  name,
  profile: "standard",
  ocr: false,
  ...options,
});

async function read(name, content, options = {}) {
  const { facts, chunks, blocks: packed } = await readDocument(request(name, content, options));
  const blocks = JSON.parse(gunzipSync(packed).toString());
  return {
    ...facts,
    chunks,
    blocks,
    kept: blocks.filter((block) => !block.removed).map((block) => block.text),
  };
}

const LEFT = [
  "The sentry halts every vehicle that comes",
  "to the gate and asks the driver for a pass,",
  "which is checked against the roster that the",
  "guard commander issues every morning and",
];
const RIGHT = [
  "that lists all the visitors who are expected.",
  "A driver without a pass waits at the barrier",
  "until the sponsor comes to the gate and signs",
  "the register in the presence of the sentry.",
];

describe("a PDF", () => {
  test("is recognised, cleaned and chunked by heading", async () => {
    const { chunks, blocks, ...facts } = await read(
      "a.pdf",
      regulation({ cover: ["This regulation supersedes AR 999–9, dated 2 March 2001."] }),
    );
    expect(facts).toMatchObject({
      ...{ type: "AR", number: "999-1", title: "Care of the bridge", date: "2021-05-04", marking: null },
      ...{ pages: 6, emptyPages: [5], supersedes: [{ type: "AR", number: "999-9", date: "2001-03-02" }] },
    });
    expect(chunks.at(-2).text).toContain(
      "records all of its maintenance in the log that every U.S. Army unit is required to keep under AR 381–20. A long-range plan follows from the log, and the staff then reviews this long-range plan.\nThe engineer closes a bridge that has failed its inspection until such time as the repairs are complete.",
    );
    expect(chunks.at(-2)).toMatchObject({ firstPage: 3, lastPage: 4 });
    expect(chunks.at(-1)).toMatchObject({
      heading: "Chapter 1 Duties > 1–2. Reports",
      firstPage: 4,
    });
    expect(new Set(blocks.map((block) => block.removed))).toEqual(
      new Set([undefined, "margin", "contents", "references"]),
    );
    expect(facts.kept.join("\n")).not.toMatch(/•|UNCLASSIFIED|\.\.\.|Publishing/);
  });

  test("has a chunk for a cover that is all headings", async () => {
    expect((await read("a.pdf", regulation())).chunks.map((chunk) => chunk.firstPage)).toEqual([1, 3, 4]);
  });

  test("keeps more, in lower case, under the paper's profiles", async () => {
    const text = async (profile) => (await read("a.pdf", regulation(), { profile })).kept.join(" ");
    const [first, second] = [await text("traclm-v1"), await text("traclm-v2")];
    for (const each of [first, second])
      expect(each).toMatch(/^[^A-Z]*main- tenance[^A-Z]*ar 999–1 • 4 may[^A-Z]*$/);
    expect(first).toMatch(/duties \.\.\..*publishing program/);
    expect(second).not.toMatch(/duties \.\.\.|publishing program/);
  });

  const [left, right] = [column(72, 200, LEFT), column(320, 200, RIGHT)];
  test.each([
    ["in order", [...left, ...right]],
    ["row by row", left.flatMap((line, row) => [line, right[row]])],
    ["right first", [...right, ...left]],
  ])("reads two columns drawn %s", async (_, page) => {
    expect((await read("a.pdf", pdfOf([page]))).kept.join(" ")).toBe([...LEFT, ...RIGHT].join(" "));
  });

  test("keeps a table's rows together", async () => {
    const rows = [1, 2, 3, 4].map((n) => [
      `Region ${n} training centre`,
      `Fort Number ${n}, with its ranges`,
    ]);
    const page = rows.flatMap(([a, b], row) => [at(72, 200 + 12 * row, a), at(320, 200 + 12 * row, b)]);
    expect((await read("a.pdf", pdfOf([page]))).kept).toEqual(rows.map((cells) => cells.join(" | ")));
  });

  test("closes up letter-spaced words, however they are drawn", async () => {
    const letters = [..."guard duty"].flatMap((letter, place) =>
      letter === " " ? [] : at(72 + 8 * place, 300, letter, { bold: true }),
    );
    const page = [
      at(72, 200, "The commander approves the plan.", { spacing: 3 }),
      at(72, 250, "Each s o l d i e r is to know grades A B C D. It is a 1 week course."),
    ];
    const { kept } = await read("a.pdf", pdfOf([[...page, ...letters]]));
    expect(kept).toEqual([
      "The commander approves the plan.",
      "Each soldier is to know grades A B C D. It is a 1 week course.",
      "guard duty",
    ]);
  });

  test("keeps body text that differs from page to page by a number alone", async () => {
    const lines = (n) => [
      `Paragraph ${n}. The limit for this class is ${n}0 tons.`,
      `Vehicles of class ${n}`,
    ];
    const pages = [1, 2, 3, 4, 5].map((n) => [
      at(72, 30, "Load manual"),
      ...column(72, 72, lines(n)),
      at(280, 760, `Page ${n} of 5`),
    ]);
    expect((await read("a.pdf", pdfOf(pages))).kept.join(" ")).toBe([1, 2, 3, 4, 5].flatMap(lines).join(" "));
  });

  test("loses a header that is set close above the body, but not a sentence that every page repeats", async () => {
    const rule = "Never cross the bridge with more than one vehicle at a time.";
    const pages = [1, 2, 3, 4].map((n) =>
      column(72, 72, ["Load Manual, Second Edition", rule, `Class ${n} applies.`]),
    );
    const text = (await read("a.pdf", pdfOf(pages))).kept.join(" ");
    expect(text).toBe([1, 2, 3, 4].map((n) => `${rule} Class ${n} applies.`).join(" "));
  });

  test("that is a scan has no text, until OCR reads it", async () => {
    let picture;
    const drawn = pdfOf([column(72, 200, LEFT.slice(0, 2))]);
    const recognise = async (image) => {
      picture = image;
      return [];
    };
    await readPdf({ path: fileWith("a.pdf", drawn), name: "a.pdf" }, { recognise });
    const scan = pdfOf([picture]);
    expect(await read("scan.pdf", scan)).toMatchObject({
      emptyPages: [1],
      failure: expect.stringContaining("turn on OCR"),
    });
    const { facts, chunks } = await readInThread(
      request("scan.pdf", scan, { ocr: true }),
      new AbortController().signal,
    );
    expect(facts).toMatchObject({ emptyPages: [], ocrPages: [1], failure: null });
    expect(chunks[0].text).toContain("halts every vehicle that comes to the gate");
  }, 60_000);
});

const styled = (style, text) => `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr>${wordRun(text)}</w:p>`;
const word = (header) =>
  zipOf({
    "word/document.xml": `<w:document>${[
      styled("berschrift1", "Gate duty"),
      wordParagraph("Halt every vehicle."),
      wordTable([["Gate", "Hours"]]),
      styled("berschrift1", "References"),
      wordParagraph("FM 3-0"),
    ].join("")}</w:document>`,
    "word/styles.xml":
      '<w:styles><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style></w:styles>',
    "word/header1.xml": `<w:hdr>${wordParagraph(header)}</w:hdr>`,
  });

test.each([
  ["a.docx", word("Draft")],
  ["a.md", "# Gate duty\n\nHalt *every*\nvehicle.\n\n| Gate | Hours |\n|-|-|\n\n# References\n\n- FM 3-0"],
  [
    "a.HTM",
    "<nav>Home</nav><script>x()</script><h1>Gate duty</h1><p>Halt&nbsp;every <b>vehicle</b>.<table><td><p>Gate<td>Hours</table><h1>References</h1>FM 3-0",
  ],
  [
    "a.txt.gz",
    gzipSync(
      Buffer.from(
        "\uFEFFGate duty\r\n\r\nHalt every\r\nvehicle.\r\n\r\nGate | Hours\r\n\r\nReferences\r\n\r\nFM 3-0",
        "utf16le",
      ),
    ),
  ],
])("%s gives the same text", async (name, content) => {
  expect(await read(name, content)).toMatchObject({
    title: "Gate duty",
    pages: null,
    kept: ["Gate duty", "Halt every vehicle.", "Gate | Hours"],
  });
});

test("a marking in a Word document's header is found", async () => {
  expect((await read("a.docx", word("FOR OFFICIAL USE ONLY"))).marking).toBe('"FOR OFFICIAL USE ONLY"');
});

test.each([
  ["a.pdf", pdfOf([[]], { encrypted: true }), "is encrypted"],
  ["a.pdf", regulation().subarray(0, 500), "is damaged"],
  ["a.docx", "Plain text", "not really a Word document"],
  ["a.docx", Buffer.from("d0cf11e0a1b11ae1", "hex"), "is encrypted"],
  ["a.png", "Picture", "is not a PDF"],
  ["a.txt", "", "is empty"],
])("a bad %s is named with its reason", async (name, content, reason) => {
  await expect(read(name, content)).rejects.toThrow(new RegExp(`^${name} .*${reason}`));
});

test("a thread that overruns its deadline is ended, and the next file is read", async () => {
  const { signal } = new AbortController();
  const impatient = { pageSeconds: 0.001, documentSeconds: 1, megabytes: 100 };
  const long = request("long.txt", "Halt every vehicle.\n".repeat(100_000));
  await expect(readInThread(long, signal, impatient)).rejects.toThrow("long.txt takes too long");
  expect((await readInThread(request("b.txt", "Halt."), signal)).chunks).toHaveLength(1);
}, 30_000);
