import { checked, type Entry, REASONS } from "./draft";
import { trueFalseKey } from "./key-readings";
import { listLiteral, optionsInCell, starred, withoutLabels } from "./option-text";
import { isBlank, misalignment, type TableRow } from "./table";

/** Which column holds what, by place. */
export interface Mapping {
  headers: string[];
  question: number;
  /** One column an option, or one that lists them all; none in a table of true-or-false questions. */
  options: number[];
  /** The option columns hold only the wrong answers, and the answer column holds the right one's text. */
  onlyWrong: boolean;
  /** Without one, the right option is starred. */
  answer: number | undefined;
}

const OWN_COLUMNS = ["question", "choices", "answer"];

const tidy = (cell: string | undefined): string =>
  (cell?.includes("\r") ? cell.replace(/\r\n?/g, "\n") : (cell ?? "")).trim();

/** A place that depends on the question alone, so that the right answer is not always first and never moves. */
function scatteredPlace(question: string, places: number): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < question.length; at++) hash = Math.imul(hash ^ question.charCodeAt(at), 0x01000193);
  return (hash >>> 8) % places;
}

function optionsOf(cells: string[], { options, onlyWrong }: Mapping): string[] {
  const written = options.map((column) => tidy(cells[column]));
  const all = written.length === 1 ? optionsInCell(written[0] as string).map(tidy) : written;
  while (all.at(-1) === "") all.pop();
  return onlyWrong ? all.filter(Boolean) : withoutLabels(all);
}

/** The member for one of a row's other columns, whose name must not hide the bank's own. */
export function extraKey(name: string): string {
  return `,${JSON.stringify(OWN_COLUMNS.includes(name) ? `source_${name}` : name)}:`;
}

/** Reads a row's question, options and key. Its other columns are the caller's to add. */
export function entryOf(row: TableRow, mapping: Mapping, extras = "", sheet?: string): Entry {
  const { line, cells } = row;
  const skip = (reason: string): Entry => ({ line, reason, ...(sheet && { sheet }) });
  const problem = misalignment(row, mapping.headers.length);
  if (problem) return skip(problem);
  const question = tidy(cells[mapping.question]);
  let choices = optionsOf(cells, mapping);
  let key: string | number = mapping.answer === undefined ? "" : tidy(cells[mapping.answer]);
  const listed = key.startsWith("[") && !choices.includes(key) ? listLiteral(key) : undefined;
  if (listed && listed.length > 1) return skip(REASONS.severalKeys);
  if (listed) key = listed[0] ?? "";
  if (mapping.answer === undefined) {
    const marked = starred(choices);
    if (marked.places.length > 1) return skip(REASONS.severalKeys);
    [choices, key] = [marked.choices, marked.places[0] ?? ""];
  } else if (mapping.onlyWrong && key && choices.length) {
    const place = scatteredPlace(question, choices.length + 1);
    [choices, key] = [choices.toSpliced(place, 0, key), place];
  } else if (!choices.length && key.length > (mapping.options.length ? 1 : 0)) {
    // Beside empty option columns, a lone F is more likely a letter than False.
    const truth = trueFalseKey(key);
    if (truth !== undefined) [choices, key] = [["True", "False"], truth];
  }
  return checked({ line, sheet, question, choices, key, extras });
}

export function otherColumns({ headers, question, options, answer }: Mapping): number[] {
  return [...headers.keys()].filter(
    (column) => column !== question && column !== answer && !options.includes(column),
  );
}

/** Reads the rows of a spreadsheet, keeping their other cells as text. `named` says which columns have a header. */
export function tableReader(mapping: Mapping, named: boolean[], sheet?: string): (row: TableRow) => Entry {
  const others = otherColumns(mapping).map((column) => ({
    column,
    key: extraKey(mapping.headers[column] as string),
  }));
  const first = sheet && !mapping.headers.includes("sheet") ? `,"sheet":${JSON.stringify(sheet)}` : "";
  return (row) => {
    let extras = first;
    for (const { column, key } of others) {
      if (named[column] || !isBlank(row.cells[column]))
        extras += key + JSON.stringify(tidy(row.cells[column]));
    }
    return entryOf(row, mapping, extras, sheet);
  };
}
