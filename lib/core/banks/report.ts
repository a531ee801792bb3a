import { z } from "zod";
import { BANK_FORMATS } from "./options";

const skipped = z.object({
  /** A text file's line, a sheet's row, or a Word document's paragraph. */
  line: z.number(),
  /** Never quotes the question. */
  reason: z.string(),
  sheet: z.string().optional(),
  /** In a bank of several files. */
  file: z.string().optional(),
});
export type Skipped = z.infer<typeof skipped>;

/** What the file does not settle. Its answer goes into `BankOptions[option]`. */
const bankQuestion = z.object({
  option: z.enum(["keyBase", "keyKind", "questionColumn", "optionColumns", "answerColumn"]),
  /** Fit for a page: it names no flag. */
  message: z.string(),
  /** How the command line takes the answer, such as `--key-base 0|1`. */
  flag: z.string(),
  choices: z.array(z.object({ value: z.union([z.string(), z.number()]), label: z.string() })),
  line: z.number().optional(),
});
export type BankQuestion = z.infer<typeof bankQuestion>;

const bankColumns = z.object({
  /** Every column on offer. A file with no header has `column 1`, `column 2`, … */
  headers: z.array(z.string()),
  question: z.string().nullable(),
  options: z.array(z.string()),
  answer: z.string().nullable(),
});
export type BankColumns = z.infer<typeof bankColumns>;

export const bankReport = z.object({
  format: z.enum(BANK_FORMATS),
  /** Null for formats that have no columns. In a workbook, those of the first sheet with questions. */
  columns: bankColumns.nullable(),
  sheets: z.array(z.string()),
  /** How many questions can be used; 0 while `question` is open. */
  count: z.number(),
  skipped: z.array(skipped),
  /** Nearly every right answer is at one place, as in banks written for Moodle to shuffle. A task must shuffle. */
  lopsided: z.boolean(),
  /** What was concluded about the file, for the user to check. */
  notes: z.array(z.string()),
  question: bankQuestion.optional(),
});
export type BankReport = z.infer<typeof bankReport>;
