import { describeSetUp } from "@/components/scores/set-up";
import { counted, figure } from "@/lib/core/text/numbers";
import type { BoardColumn } from "@/lib/features/boards/schemas";

export function describeQuestions({ sampled, questions }: BoardColumn): string {
  return sampled ? `Sample of ${figure(questions)}` : counted(questions, "question");
}

export function describeColumn(column: BoardColumn): string {
  return `${describeQuestions(column)} · ${describeSetUp(column)} · v${column.version}`;
}
