import { expect, test } from "vitest";
import { explainEnding, findFault, UNKNOWN_ENDING } from "./failure-causes";
import { parseResults, provedWeights } from "./results-file";

const SUM = "ab".repeat(32);
const RESULTS = `MilBench training results
job 1234
slurm 7
exit 0
folder /scratch/run
axolotl axolotl, version 0.21.0
steps 80 of 80
checksum ${SUM}
${SUM}  config.json
${SUM}  model-00001-of-00002.safetensors
log
steps 1 of 2
end of results
`;

test("results prove the weights, also with Windows line ends and a byte-order mark", () => {
  for (const text of [RESULTS, `\uFEFF${RESULTS.replaceAll("\n", "\r\n")}`]) {
    const results = parseResults(text);
    expect(results).toMatchObject({ jobId: "1234", slurmId: "7", log: "steps 1 of 2\n" });
    expect(provedWeights(results, 1)).toMatchObject({
      path: "/scratch/run/stage-1/model",
      axolotl: "0.21.0",
    });
  }
});

test.each([
  ["a step is missing", "80 of 80", "79 of 80"],
  ["there is no checkpoint", "80 of 80", "0 of 0"],
  ["there is only an adapter", "model-00001-of-00002", "adapter_model"],
  ["there is no configuration", "config.json", "other.json"],
  ["a stage is missing", "steps 80 of 80\n", ""],
])("exit 0 proves nothing when %s", (_, from, to) => {
  expect(provedWeights(parseResults(RESULTS.replace(from, to)), 1)).toBeNull();
});

test("a file that is cut short, or another file, is not results", () => {
  for (const text of [RESULTS.slice(0, -4), "", "step 1\nend of results"])
    expect(parseResults(text)).toBeNull();
});

const START = "MilBench: Slurm job 7 starts, run 1.";
const OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB.";

test.each([
  [[START, OOM, "torch.distributed.DistBackendError: NCCL error"], "FAILED", /GPU ran out of memory/],
  [[START], "OUT_OF_MEMORY", /node ran out of memory/],
  [[START, "  Value error, qlora needs load_in_4bit"], "FAILED", /refused the configuration/],
  [[START, "env: ‘axolotl’: No such file or directory"], "FAILED", /not installed/],
  [
    [START, "*** JOB 7 ON n1 CANCELLED AT 2027-01-02T07:00:00 DUE TO TIME LIMIT ***"],
    null,
    /reached its time limit\.$/,
  ],
  [[START, "*** JOB 7 ON n1 CANCELLED AT 2027-01-02T07:00:00 ***"], null, /Someone cancelled/],
  [[START, "*** JOB 7 ON n1 CANCELLED AT 2027-01-02T07:00:00 DUE TO JOB REQUEUE ***"], null, UNKNOWN_ENDING],
  [[START, OOM, START], "NODE_FAIL", /node failed/],
  [["module: command not found"], "FAILED", /set-up failed/],
  [[START, "Segmentation fault"], "COMPLETED", /without a trained model/],
])("%j, in state %s, has its cause", (lines, state, cause) => {
  expect(explainEnding(lines, state, false).cause).toMatch(cause);
});

test("a cause comes with the lines that show it", () => {
  expect(explainEnding([START, "Loading", OOM, "Exiting"], "FAILED", true).lines).toEqual([OOM]);
});

test("a warning that the end of turn is not trained is a fault that no resume mends", () => {
  const warning = "[WARNING] EOS token '</s>' not found in chat_template. Please check";
  expect(findFault([START, warning])).toMatchObject({ lines: [warning], resumable: false });
  expect(findFault([START, "{'loss': '1.2', 'grad_norm': '3'}"])).toBeNull();
});
