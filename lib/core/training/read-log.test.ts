import fc from "fast-check";
import { expect, test } from "vitest";
import { LOG_START } from "./job-state";
import { readLog, showsNanLoss } from "./read-log";

const CLEAR = `\r${" ".repeat(45)}\r`;
const bar = (step, steps, left = "01:09") =>
  `\r ${step * 10}%|██▊       | ${step}/${steps} [00:19<${left},  1.09s/it]`;
const loss = (value) =>
  `${CLEAR}{'loss': '${value}', 'grad_norm': '5.386', 'learning_rate': '5e-05', 'epoch': '0.1'}\n`;
const starts = (stage, step) => `\nMilBench: stage ${stage} of 2 starts after step ${step}.\n`;

// Laid out as Axolotl 0.21.0 writes both of its streams into one file.
const LOG = [
  starts(1, 0),
  "\rLoading weights: 100%|██████████| 272/272 [00:00<00:00, 3482.92it/s]\n",
  "\r  0%|          | 0/4 [00:00<?, ?it/s]\x1b[32m[INFO] Running evaluation step...\x1b[39m\n",
  `\n${bar(7, 7, "00:00")}\x1b[A\n`,
  `${CLEAR}{'eval_loss': '2.782', 'eval_runtime': '1.246', 'epoch': 0}\n`,
  bar(1, 4) + loss("2.393") + bar(1, 4),
  bar(2, 4) + loss("1.5") + bar(2, 4, "1:00:05"),
  `\n${bar(7, 7, "00:00")}\n`,
  `${CLEAR}{'train_runtime': '5.917', 'train_loss': '0.5982', 'epoch': '0.5714'}\n`,
].join("");

const losses = ({ points }) =>
  points.filter(({ metric }) => metric === "loss").map(({ stage, step, value }) => [stage, step, value]);

test("finds the points, the last step and the time left, and keeps the lines without the bars", () => {
  const { points, cursor, lines } = readLog(LOG, LOG_START, [1]);
  expect(points.map(({ step, metric, value }) => [step, metric, value])).toEqual([
    [0, "validationLoss", 2.782],
    [1, "loss", 2.393],
    [1, "learningRate", 0.00005],
    [2, "loss", 1.5],
    [2, "learningRate", 0.00005],
  ]);
  expect(cursor).toMatchObject({ stage: 1, step: 2, steps: 4, secondsLeft: 3605 });
  expect(lines).toHaveLength(6);
  expect(lines[1]).toBe("[INFO] Running evaluation step...");
});

test("gives the same points wherever the polls cut the log", () => {
  const pieces = LOG.split(/(?<=[\r\n])/);
  fc.assert(
    fc.property(fc.nat(pieces.length), (cut) => {
      const first = readLog(pieces.slice(0, cut).join(""), LOG_START, [1]);
      const second = readLog(pieces.slice(cut).join(""), first.cursor, [1]);
      expect([...first.points, ...second.points]).toEqual(readLog(LOG, LOG_START, [1]).points);
    }),
  );
});

test("a resumed run replaces the steps that it repeats, and each stage counts in its own logging steps", () => {
  const log = [
    starts(1, 0),
    loss(9),
    loss(8),
    loss(7),
    starts(1, 1),
    loss(6),
    starts(2, 0),
    bar(0, 25),
    loss(5),
    loss(4),
    loss(3),
  ];
  expect(losses(readLog(log.join(""), LOG_START, [1, 10]))).toEqual([
    [1, 1, 9],
    [1, 2, 6],
    [2, 10, 5],
    [2, 20, 4],
    [2, 25, 3],
  ]);
});

test("reads the bare numbers of older releases, and no other metric as the loss", () => {
  const log = `${starts(1, 0)}{'loss': 1.25, 'rewards/loss': 7, 'learning_rate': 2e-05}\n`;
  expect(losses(readLog(log, LOG_START, [1]))).toEqual([[1, 1, 1.25]]);
});

test.each([
  ["{'loss': '0', 'grad_norm': 'nan', 'learning_rate': '5e+29'}", true],
  ["{'loss': 'nan', 'grad_norm': '1'}", true],
  ["{'loss': inf}", true],
  ["{'loss': '0', 'grad_norm': '0'}", false],
  // fp16 skips a step whose gradient overflows, and goes on.
  ["{'loss': '2.1', 'grad_norm': 'nan'}", false],
  ["{'eval_loss': 'nan'}", false],
])("%s shows a NaN loss: %s", (line, shown) => {
  expect(showsNanLoss(line)).toBe(shown);
});
