import { expect, test } from "vitest";
import { renameTask } from "./rename-task";

test.each([
  [
    "# Mine\ntask: a # old\ntask_alias: A\ntag:\n  - t\n  - u\n\n# Kept\nx: 1\n",
    '# Mine\ntask: "yes"\n\n# Kept\nx: 1\n',
  ],
  ['"task": ["a"]\n"group": "g"', '"task": ["a"]\ngroup: "yes"\n'],
  ['{"task": "a", "tag": "t", "x": 1}', 'task: "yes"\nx: 1\n'],
])("renames %j", (source, renamed) => {
  expect(renameTask(source, "yes")).toBe(renamed);
});
