import type { Entry } from "@/lib/core/banks/draft";
import type { BankReport } from "@/lib/core/banks/report";
import type { DataFile } from "./source";

/** A file that has been recognised as a question bank, or tried as one. Its keys are not yet settled. */
export interface BankSource extends Pick<BankReport, "format" | "columns" | "notes" | "question"> {
  sheets?: string[];
  /** False where the file is more likely a general dataset. */
  isBank: boolean;
  entries(file: DataFile): AsyncIterable<Entry[]>;
}
