import { expect, test } from "vitest";
import { evaluate, servedModel } from "@/e2e/support/evaluating";
import { sums, writeExam } from "@/e2e/support/exam";
import { withInstallation } from "@/e2e/support/installation";

withInstallation();

test("questions that begin alike are asked one after another", async () => {
  const { server, request } = await servedModel({ record: true });
  const rows = sums(6, 1).map((row, place) => ({
    ...row,
    question: `Passage ${place % 2}. ${row.question}`,
  }));
  const { file } = writeExam({ rows });
  const { status } = await evaluate({ ...request, tasks: [{ file }], shots: 0, concurrency: 1 });
  expect(status).toBe("completed");
  expect(server.requests.prompts.flatMap((prompt) => prompt.match(/Passage (\d)/)?.[1] ?? []).join("")).toBe(
    "000111",
  );
});
