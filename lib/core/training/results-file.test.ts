import { expect, test } from "vitest";
import { parseResults } from "./results-file";

const LINES = ["MilBench training results", "job 7", "steps 10 of 10", "log", "Done.", "end of results", ""];

test.for(["\n", "\r\n", "\r", "  \n", "\t\r\n"])("results whose lines end with %j read the same", (end) => {
  expect(parseResults(LINES.join(end))).toMatchObject({
    jobId: "7",
    stages: [{ reached: 10, planned: 10 }],
    log: "Done.\n",
  });
});
