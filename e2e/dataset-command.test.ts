import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startHubServer } from "./servers/hub-server";
import { startModelServer } from "./servers/model-server";
import { commandLine } from "./support/command";
import { solveSum, writeExam } from "./support/exam";
import { examCsv } from "./support/importing";

function written(name, text) {
  const folder = mkdtempSync(path.join(os.tmpdir(), "milbench-import-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

test("an exam is imported, exported and evaluated, and what is unusable or ambiguous is named", async () => {
  const { run } = commandLine();
  const exam = written("exam.csv", `${examCsv(3)}Which has no key?,1,2,3,4,\n`);
  const imported = await run([
    "dataset",
    "import",
    exam,
    "--name",
    "ms200",
    "--tag",
    "course=MS200",
    "--json",
  ]);
  expect(imported).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Line 5: It has no answer key."),
  });
  expect(JSON.parse(imported.stdout)).toMatchObject({
    rows: 3,
    task: "ms200",
    closeHold: true,
    skipped: [{ line: 5 }],
  });
  const { stdout } = await run(["dataset", "export", "ms200"]);
  expect(stdout.split("\n")[1]).toBe(
    '{"question":"What is 1 plus 10?","choices":["8","9","10","11"],"answer":3,"course":"MS200"}',
  );

  const server = await startModelServer({ answer: solveSum });
  onTestFinished(server.close);
  const evaluated = await run([
    "eval",
    "--url",
    server.url,
    "--model",
    server.model,
    "--task",
    "ms200",
    "--json",
  ]);
  expect(JSON.parse(evaluated.stdout).results[0]).toMatchObject({ value: 1, n: 3 });

  const ambiguous = written("more.csv", "Question,A,B,C,Answer\nWhich is a colour?,red,dog,cat,1\n");
  const refused = (text) => ({ code: 2, stdout: "", stderr: expect.stringContaining(text) });
  const more = ["dataset", "import", ambiguous, "--name", "ms200"];
  expect(await run(more)).toEqual(refused("--append"));
  expect(await run([...more, "--append"])).toEqual(refused("--key-base"));
  expect((await run([...more, "--append", "--key-base", "1"])).stdout).toContain("version 2: test 4");
  expect(await run(["dataset", "import", "data/missing.csv", "--name", "x"])).toEqual(
    refused("does not exist"),
  );
});

test("a Hub name is stored where tasks look for it", async () => {
  const hub = await startHubServer({
    repositories: { "datasets/acme/quiz": { files: { "test.jsonl": '{"n":1.0}\n' } } },
  });
  onTestFinished(hub.close);
  const { run } = commandLine({ env: { HF_ENDPOINT: hub.url } });
  expect(await run(["dataset", "import", "acme/quiz"])).toMatchObject({ code: 0 });
  expect(JSON.parse((await run(["dataset", "list", "--json"])).stdout).datasets).toMatchObject([
    { name: "acme/quiz", closeHold: false },
  ]);
});

test("with MILBENCH_URL a folder is uploaded, belongs to the token's user, and streams back", async () => {
  const cli = commandLine();
  const { url } = await cli.serve();
  const remote = { MILBENCH_URL: url, MILBENCH_TOKEN: await cli.tokenFor("evaluator") };
  const { data } = writeExam();
  expect(await cli.run(["dataset", "import", data, "--name", "sums"], remote)).toMatchObject({ code: 0 });
  const exporting = ["dataset", "export", "sums", "--split", "test"];
  expect((await cli.run(exporting, remote)).stdout).toBe(readFileSync(path.join(data, "test.jsonl"), "utf8"));
  const stranger = { ...remote, MILBENCH_TOKEN: await cli.tokenFor("evaluator") };
  expect(await cli.run(exporting, stranger)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("may not export"),
  });
});
