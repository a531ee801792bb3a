import { posix } from "node:path";
import { rowText } from "@/lib/core/banks/draft";
import { readingsOf } from "@/lib/core/banks/key-readings";
import { answerOf, isLopsided, KeyTally } from "@/lib/core/banks/key-tally";
import type { BankOptions } from "@/lib/core/banks/options";
import type { BankQuestion, BankReport } from "@/lib/core/banks/report";
import { Refusal } from "@/lib/core/errors";
import { listSome } from "@/lib/core/text/lists";
import type { BankSource } from "./bank-source";
import { mapBatches } from "./batches";
import { readEach } from "./open-dataset";
import type { DataFile, OpenOptions } from "./source";

export interface BankFile {
  file: DataFile;
  bank: BankSource;
}

/** The refusal for a command line, which cannot ask. Its details hold the question. */
function unanswered(question: BankQuestion): Refusal {
  const offered = listSome(
    question.choices.map(({ label }) => label),
    40,
  );
  const columns = question.option.includes("Column") ? ` The columns are: ${offered}.` : "";
  return new Refusal("invalid", `${question.message} Say which with ${question.flag}.${columns}`, {
    details: { field: question.option, question },
  });
}

/** Reads the files through once, to settle each one's keys and list the rows that cannot be used. */
export async function settleBank(files: [BankFile, ...BankFile[]], options: BankOptions & OpenOptions) {
  const [{ bank: first }] = files;
  const { format, columns, sheets = [] } = first;
  const report: BankReport = { format, columns, sheets, count: 0, skipped: [], lopsided: false, notes: [] };
  const readers = new Map<string, (file: DataFile) => AsyncIterable<string[]>>();
  const byPlace: number[] = [];
  for (const { file, bank } of files) {
    const tally = new KeyTally();
    for await (const entries of readEach(
      "Checking the questions",
      bank.question ? [] : [file],
      options,
      bank.entries,
    )) {
      for (const entry of entries) tally.add(entry);
    }
    const { style, counts, skipped, notes, question = bank.question } = tally.settle(options);
    const name = files.length > 1 ? file.name : undefined;
    const named = (text: string) => (name ? `${name}: ${text}` : text);
    counts.forEach((count, place) => {
      byPlace[place] = (byPlace[place] ?? 0) + count;
      report.count += count;
    });
    report.skipped.push(...skipped.map((row) => (name ? { ...row, file: name } : row)));
    report.notes.push(...[...bank.notes, ...notes].map(named));
    if (question && !report.question) {
      report.question = { ...question, message: named(question.message) };
      report.columns = bank.columns;
    }
    const hasColumn = bank.columns?.headers.includes("file");
    const tag = name && !hasColumn ? `,"file":${JSON.stringify(posix.parse(name).name)}` : "";
    readers.set(file.path, (watched) =>
      mapBatches(bank.entries(watched), (entries) =>
        entries.flatMap((entry) => {
          if ("reason" in entry) return [];
          const answer = answerOf(readingsOf(entry), style);
          return typeof answer === "number" ? rowText(entry, answer, tag) : [];
        }),
      ),
    );
  }
  if (report.question) report.count = 0;
  else report.lopsided = isLopsided(byPlace);

  async function* read(file: DataFile): AsyncGenerator<string[]> {
    if (report.question) throw unanswered(report.question);
    yield* readers.get(file.path)?.(file) ?? [];
  }
  return { report, read };
}
