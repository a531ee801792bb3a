// Compares answer extraction with the MMLU-Pro authors' own, on their models' published replies.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { extractLabels } from "@/lib/core/scoring/extract-label";

const sampleRow = z.object({
  model: z.string(),
  question_id: z.number(),
  options: z.array(z.string()),
  answer: z.string(),
  pred: z.string().nullable(),
  output: z.string(),
});

const [path] = process.argv.slice(2);
if (!path) {
  console.error("Usage: npx tsx scripts/conformance/extraction.ts mmlu-pro-free-text-sample.jsonl.gz");
  process.exit(2);
}

const lines = gunzipSync(readFileSync(path)).toString().trim().split("\n");
const replies = lines.map((line) => {
  const row = sampleRow.parse(JSON.parse(line));
  const listed = row.options.map((text, place) => ({ label: String.fromCharCode(65 + place), text, place }));
  const labels = extractLabels(row.output, listed).map((place) => listed[place]?.label);
  return { ...row, ours: labels.join("+") || null, several: labels.length > 1 };
});

const disagreements = replies.filter(({ ours, pred }) => ours !== pred);
for (const { model, question_id, answer, pred, ours, output } of disagreements) {
  const ending = JSON.stringify(output.trim().slice(-160));
  console.log(
    `${model} #${question_id} key ${answer}, authors ${pred ?? "-"}, MilBench ${ours ?? "-"}: ${ending}`,
  );
}

const count = (rows: typeof replies, test: (row: (typeof replies)[number]) => unknown) =>
  rows.filter(test).length;
const unread = count(replies, ({ ours }) => !ours);
const unreadByAuthors = count(replies, ({ pred }) => !pred);
console.log(`
Replies: ${replies.length}
Unread by MilBench: ${unread}
Unread by the authors: ${unreadByAuthors}
Read by MilBench only: ${count(disagreements, ({ pred }) => !pred)}
Read by the authors only: ${count(disagreements, ({ ours }) => !ours)}
Read as another label: ${count(disagreements, ({ ours, pred, several }) => ours && pred && !several)}
Read as several labels at once, and so wrong: ${count(replies, ({ several }) => several)}`);
process.exitCode = unread < unreadByAuthors ? 0 : 1;
