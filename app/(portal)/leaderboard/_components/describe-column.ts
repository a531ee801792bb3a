import { count, describeSetUp } from "@/components/scores/set-up";
import type { BoardColumn } from "@/lib/features/boards/schemas";

export function describeQuestions({ sampled, questions }: BoardColumn): string {
  return sampled ? `Sample of ${questions.toLocaleString("en-US")}` : count(questions, "question");
}

export function describeColumn(column: BoardColumn): string {
  return `${describeQuestions(column)} · ${describeSetUp(column)} · v${column.version}`;
}
