import { z } from "zod";

export const BANK_FORMATS = ["spreadsheet", "json", "aiken", "gift", "moodle-xml", "word", "text"] as const;
export type BankFormat = (typeof BANK_FORMATS)[number];

const column = z.string().min(1).max(1000);

/** A user's corrections to what was recognised. Each is optional; column and sheet names ignore letter case. */
export const bankOptions = z.object({
  format: z.enum(BANK_FORMATS).optional(),
  questionColumn: column.optional(),
  /** One column an option, in order; or the one column that lists them all. */
  optionColumns: z.array(column).min(1).max(100).optional(),
  answerColumn: column.optional(),
  /** The number that stands for the first option. */
  keyBase: z.union([z.literal(0), z.literal(1)]).optional(),
  /** Whether a key such as `B` or `2` is an option's label or its text. */
  keyKind: z.enum(["label", "text"]).optional(),
  sheet: column.optional(),
});
export type BankOptions = z.infer<typeof bankOptions>;
