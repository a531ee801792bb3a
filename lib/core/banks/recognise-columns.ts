import { columnSeries, columnsCalled } from "./column-names";
import { isPossible, type Readings, readingsOf } from "./key-readings";
import { listLiteral } from "./option-text";
import type { BankOptions } from "./options";
import type { BankColumns, BankQuestion } from "./report";
import { isBlank, type TableRow } from "./table";
import { entryOf, type Mapping, otherColumns } from "./table-entries";

/** A table's columns as far as they are known: `mapping` if all are, else the `question` to ask. */
export interface Recognition {
  columns: BankColumns;
  mapping?: Mapping;
  question?: BankQuestion;
  /** The table has options, and questions or keys, so it is a bank even if the rest is in doubt. */
  isBank: boolean;
  notes: string[];
}

const FLAGS = {
  questionColumn: ["the question", "--question-column NAME"],
  optionColumns: ["the options", "--option-columns NAME,NAME,…"],
  answerColumn: ["the answer key", "--answer-column NAME"],
} as const;

function ask(option: keyof typeof FLAGS, offered: string[], doubt: string): BankQuestion {
  const [content, flag] = FLAGS[option];
  const which = option === "optionColumns" ? "columns hold" : "column holds";
  const choices = offered.map((name) => ({ value: name, label: name }));
  return { option, flag, choices, message: `${doubt} Which ${which} ${content}?` };
}

function columnNamed(headers: string[], name: string): number {
  const folded = name.trim().toLowerCase();
  return headers.includes(name)
    ? headers.indexOf(name)
    : headers.findIndex((h) => h.toLowerCase() === folded);
}

function optionColumns(headers: string[], sample: TableRow[]): Pick<Mapping, "options" | "onlyWrong"> {
  const series = columnSeries("option", headers);
  const options = series.length ? series : columnsCalled("list", headers).slice(0, 1);
  const isList = (column: number) => sample.some(({ cells }) => listLiteral(cells[column]?.trim() ?? ""));
  const wrongSeries = columnSeries("wrong", headers);
  const wrong = wrongSeries.length
    ? wrongSeries
    : columnsCalled("wrongList", headers).filter(isList).slice(0, 1);
  return options.length || !wrong.length
    ? { options, onlyWrong: false }
    : { options: wrong, onlyWrong: true };
}

/** What each row of the sample gives under `mapping`; undefined where it gives no question. */
export function trial(sample: TableRow[], mapping: Mapping): (Readings | undefined)[] {
  return sample.map((row) => {
    const entry = entryOf(row, mapping);
    const readings = "reason" in entry ? undefined : readingsOf(entry);
    return readings?.problem ? undefined : readings;
  });
}

function disagree(a: Readings | undefined, b: Readings | undefined): boolean {
  return (
    !!a && !!b && ![...Array(a.options).keys()].some((place) => isPossible(a, place) && isPossible(b, place))
  );
}

/** The candidates that read best, letters first because they leave no doubt; several only if they disagree. */
function keyColumns(sample: TableRow[], mapping: Mapping, candidates: number[]): number[] {
  const tried = candidates.map((answer) => {
    const readings = trial(sample, { ...mapping, answer });
    const numeric = readings.some((reading) => reading?.number !== undefined);
    return { answer, readings, numeric, usable: readings.filter(Boolean).length };
  });
  const most = Math.max(...tried.map(({ usable }) => usable));
  const close = tried.filter(({ usable }) => usable >= most * 0.9);
  const [best] = close.sort((a, b) => b.usable - a.usable || Number(a.numeric) - Number(b.numeric));
  const rivals = close.filter(({ readings }) =>
    readings.some((reading, row) => disagree(reading, best?.readings[row])),
  );
  return best ? [best, ...rivals].map(({ answer }) => answer) : [];
}

/** Finds the question, options and key among `headers`, by their names and by the rows of `sample`. */
export function recogniseColumns(headers: string[], sample: TableRow[], given: BankOptions): Recognition {
  const at = (name: string) => columnNamed(headers, name);
  const hasWords = (column: number) =>
    sample.some(({ cells }) => !/^\w?[\d.\s-]*$/.test(cells[column]?.trim() ?? ""));
  const called = columnsCalled("question", headers);
  const question = given.questionColumn
    ? at(given.questionColumn)
    : (called.find(hasWords) ?? called[0] ?? -1);
  const found = optionColumns(headers, sample);
  const options = given.optionColumns?.map(at) ?? found.options;
  const onlyWrong = found.onlyWrong && options.every((column) => found.options.includes(column));
  const mapping: Mapping = { headers, question, options, onlyWrong, answer: undefined };
  const candidates = columnsCalled("answer", headers).filter((column) => !options.includes(column));
  const keys = given.answerColumn ? [at(given.answerColumn)] : keyColumns(sample, mapping, candidates);
  const usable = (answer: number | undefined) => trial(sample, { ...mapping, answer }).filter(Boolean).length;
  const unkeyed = keys.every((column) => sample.every(({ cells }) => isBlank(cells[column])));
  const isStarred = !given.answerColumn && unkeyed && usable(undefined) * 2 > sample.length;
  mapping.answer = isStarred ? undefined : keys[0];

  const passage = columnsCalled("passage", headers).find((column) => otherColumns(mapping).includes(column));
  const isTrueFalse = !options.length && passage === undefined && usable(mapping.answer) * 2 > sample.length;
  const hasOptions = options.length > 1 || (options.length === 1 && (unkeyed || usable(mapping.answer) > 0));
  const name = (column: number | undefined) => headers[column ?? -1] ?? null;
  const columns = {
    headers,
    question: name(question),
    options: options.flatMap((column) => name(column) ?? []),
    answer: name(mapping.answer),
  };
  const doubt = (option: keyof typeof FLAGS): BankQuestion => {
    const missing = [given[option] ?? []].flat().find((wanted) => at(wanted) < 0);
    return ask(
      option,
      headers,
      missing ? `There is no column "${missing}".` : "Not every column was recognised.",
    );
  };
  const rivals = keys.flatMap((column) => name(column) ?? []);
  const open =
    (question < 0 && doubt("questionColumn")) ||
    ((options.includes(-1) || (!options.length && !isTrueFalse)) && doubt("optionColumns")) ||
    (!isStarred && columns.answer === null && doubt("answerColumn")) ||
    (keys.length > 1 &&
      ask("answerColumn", rivals, `The columns ${rivals.join(" and ")} give different keys.`));
  const notes = [
    onlyWrong && "Each right answer was put among its wrong ones at a place that depends on the question.",
    passage !== undefined && `The column ${name(passage)} is kept, but is not part of the question.`,
  ].filter((note) => note !== false);
  const isBank = question >= 0 ? hasOptions || isTrueFalse : options.length > 1 && !unkeyed;
  return open ? { columns, question: open, isBank, notes } : { columns, mapping, isBank, notes };
}
