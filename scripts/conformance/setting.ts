import path from "node:path";
import type { Benchmark } from "./benchmarks";
import type { Harness } from "./harness";
import type { MilBench } from "./milbench";

export interface Setting {
  harness: Harness;
  milbench: MilBench;
  data: string;
  work: string;
  benchmarks: Benchmark[];
}

/** The ways in which MilBench runs a benchmark that `layOut` has put in `folder`. */
export function variantsOf({ name, loads, shipped }: Benchmark, folder: string, shots: number) {
  const method = name === "gsm8k" ? "generate" : "loglikelihood";
  const variant = (kind: string, ...task: string[]) => ({
    label: `${name}, ${shots}-shot, ${kind}`,
    flags: ["--method", method, "--shots", String(shots), "--task", ...task],
  });
  return [
    ...(loads ? [variant("the harness's file", path.join(folder, "tasks", `${name}.yaml`))] : []),
    ...(shipped ? [variant("the shipped task", name, "--data", path.join(folder, "data", name))] : []),
  ];
}

export function report(passed: boolean, line: string, notes: string[] = []): boolean {
  console.log([`${passed ? "ok  " : "FAIL"} ${line}`, ...notes].join("\n       "));
  return passed;
}
