import { expect, test } from "vitest";
import { fileWith } from "@/e2e/data-files";
import { readTaskText } from "./task-text";

test("a task file that is not UTF-8 is refused, so that no prompt is garbled", () => {
  const yaml = "description: Café\n";
  expect(readTaskText(fileWith("a.yaml", yaml))).toBe(yaml);
  expect(() => readTaskText(fileWith("a.yaml", Buffer.from(yaml, "latin1")))).toThrow("Save it as UTF-8");
});
