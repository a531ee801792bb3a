import { execFileSync } from "node:child_process";
import { existsSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "@/e2e/support/free-port";
import { startModelServer } from "./servers/model-server";
import { commandLine, readLines } from "./support/command";
import { PAPER_TASK, solveSum, sums, writeExam } from "./support/exam";
import { scratchFolder } from "./support/scratch";

async function modelServer(options = {}) {
  const server = await startModelServer({ answer: solveSum, ...options });
  onTestFinished(server.close);
  return { server, flags: ["eval", "--url", `${server.url}/v1`, "--model", server.model] };
}

test("the paper's task runs as printed, with one JSON document, the samples, and no database left running", async () => {
  const cli = commandLine();
  const { flags } = await modelServer();
  const { folder, data } = writeExam();
  const [task, samples] = [path.join(folder, "paper.yaml"), path.join(folder, "samples.jsonl")];
  writeFileSync(task, PAPER_TASK);
  const { code, stdout } = await cli.run([
    ...flags,
    "--task",
    task,
    "--data",
    data,
    "--samples",
    samples,
    "--json",
  ]);
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    status: "completed",
    results: [
      { task: "mmlu", metric: "acc", value: 1, low: expect.closeTo(0.8865, 3), high: 1, n: 30, verdicts: [] },
    ],
  });
  const lines = readLines(samples);
  expect(lines.map(({ index }) => index)).toEqual([...Array(30).keys()]);
  expect(lines[1]).toMatchObject({ task: "mmlu", answer: "D", target: "D", state: "correct" });
  expect(lines[1].prompt).toMatch(
    /Answer: [A-D]\n\nWhat is 1 plus 10\?\nA\. 8\nB\. 9\nC\. 10\nD\. 11\nAnswer:$/,
  );
  expect(lines[1].top[0]).toEqual({ token: " D", logprob: -0.5 });
  expect(cli.postgresPid()).toBeUndefined();
});

test("bad usage and bad input exit 2, and a server that cannot be used exits 1, each naming the cause", async () => {
  const cli = commandLine();
  const { flags } = await modelServer();
  const locked = await modelServer({ apiKey: "right" });
  const exam = writeExam().file;
  const misspelt = writeExam({ edit: (yaml) => yaml.replace("target: answer", "target: anwser") }).file;
  const nowhere = ["eval", "--url", `http://127.0.0.1:${await freePort()}`, "--model", "any"];
  for (const [args, code, cause] of [
    [flags, 2, /--task/],
    [[...flags, "--task", exam, "--limit", "0"], 2, /--limit/],
    [[...flags, "--task", exam, "--samples", path.dirname(exam)], 2, /is a folder/],
    [[...flags, "--task", "mmul"], 2, /no task named "mmul".*mmlu/],
    [[...flags, "--task", misspelt], 2, /anwser.*answer/s],
    [[...nowhere, "--task", exam], 1, /127\.0\.0\.1/],
    [[...locked.flags, "--task", exam], 1, /key/],
  ]) {
    expect(await cli.run(args)).toMatchObject({ code, stdout: "", stderr: expect.stringMatching(cause) });
  }
  expect((await cli.run([...locked.flags, "--task", exam], { MILBENCH_API_KEY: "right" })).code).toBe(0);
});

test("a run with an error exits 1, and --resume completes it", async () => {
  const cli = commandLine();
  const { server, flags } = await modelServer();
  server.fail({ with: 500, when: (prompt) => prompt.includes("What is 4 plus") });
  const first = await cli.run([...flags, "--task", writeExam().file, "--json"]);
  const { id, status } = JSON.parse(first.stdout);
  expect([first.code, status]).toEqual([1, "incomplete"]);
  expect(first.stderr).toContain(`--resume ${id}`);
  server.heal();
  expect(first.stderr).toContain("was question 5:");
  const second = await cli.run(["eval", "--resume", id, "--json", "--limit", "3"]);
  expect(second.stderr).toContain("keeps the evaluation's own");
  expect([second.code, JSON.parse(second.stdout).results[0].n]).toEqual([0, 30]);
});

test.each(["SIGINT", "SIGKILL"])("after %s, --resume asks only what was not stored", async (signal) => {
  const cli = commandLine();
  const { server, flags } = await modelServer({ latencyMs: 20 });
  const first = cli.start([...flags, "--task", writeExam({ rows: sums(300) }).file, "--concurrency", "2"]);
  const [, id] = await first.prints(/Evaluation (\S+)/);
  await expect.poll(() => server.requests.count, { timeout: 30_000 }).toBeGreaterThan(150);
  first.child.kill(signal);
  await first.ended;
  server.requests.count = 0;
  const { code, stdout } = await cli.run(["eval", "--resume", id, "--json"]);
  expect([code, JSON.parse(stdout).results[0]]).toMatchObject([0, { n: 300, value: 1 }]);
  expect(server.requests.count).toBeLessThan(250);
  expect(cli.postgresPid()).toBeUndefined();
});

test("two commands at once share one new database, and the last one stops it", async () => {
  const cli = commandLine();
  const runs = [await modelServer(), await modelServer()].map(({ flags }) =>
    cli.run([...flags, "--task", "doctrine-sample"]),
  );
  expect((await Promise.all(runs)).map(({ code }) => code)).toEqual([0, 0]);
  expect(cli.postgresPid()).toBeUndefined();
});

// For root, this takes Linux and an installed PostgreSQL.
const reachesClosed = process.getuid() !== 0 || existsSync("/usr/lib/postgresql");

test.runIf(reachesClosed)("the data folder may lie below one that only its owner can enter", async () => {
  const closed = scratchFolder();
  const cli = commandLine({ home: path.join(closed, "my data") });
  expect((await cli.run(["user", "add", "a@example.test", "--role", "leader"])).code).toBe(0);
  expect((await cli.run(["user", "list"])).stdout).toContain("a@example.test");
  expect(statSync(closed).mode & 0o777).toBe(0o700);
});

test.runIf(process.getuid() === 0)("root leaves another user's installation as it is", async () => {
  const cli = commandLine();
  await cli.cli("user", "list");
  execFileSync("chown", ["-R", "1234", cli.home]);
  const refused = await cli.run(["user", "list"]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("the id 1234") });
  expect(execFileSync("find", [cli.home, "!", "-uid", "1234"], { encoding: "utf8" })).toBe("");
});

test("a start with another secret is refused", async () => {
  const cli = commandLine();
  expect((await cli.run(["model", "list"])).code).toBe(0);
  const refused = await cli.run(["model", "list"], { MILBENCH_SECRET: "x".repeat(40) });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("MILBENCH_SECRET") });
});
