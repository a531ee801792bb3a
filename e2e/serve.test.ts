import { readFileSync } from "node:fs";
import path from "node:path";
import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { startModelServer } from "./servers/model-server";
import { commandLine, PUBLIC_DATA } from "./support/command";
import { solveSum, sums, writeExam } from "./support/exam";

const SLOW = { timeout: 90_000, interval: 100 };
const healthOf = ({ url }) =>
  fetch(`${url}/api/health`).then(
    ({ status }) => status,
    () => "down",
  );

test("serve prints the first link, recovers from kill -9, and stops everything on Ctrl-C", async () => {
  const cli = commandLine();
  const first = await cli.serve();
  await first.prints(/http:\/\/localhost:\d+\/\S{20,}/);
  expect(await healthOf(first)).toBe(200);
  expect((await fetch(`${first.url}/api/v1/evaluations`)).status).toBe(401);
  expect(await cli.run(["serve"], { PORT: first.PORT })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("PORT"),
  });

  first.child.kill("SIGKILL");
  await first.ended;
  process.kill(cli.postgresPid(), "SIGKILL");
  const second = await cli.serve({ PORT: first.PORT });
  expect(await healthOf(second)).toBe(200);

  const killed = cli.postgresPid();
  process.kill(killed, "SIGKILL");
  await expect.poll(cli.postgresPid, SLOW).not.toBe(killed);
  await expect.poll(() => healthOf(second), SLOW).toBe(200);

  second.child.kill("SIGINT");
  expect((await second.ended).code).toBe(0);
  expect([await healthOf(second), cli.postgresPid()]).toEqual(["down", undefined]);
}, 180_000);

test("14,042 questions over REST are each stored exactly once, though the worker is killed midway", async () => {
  const cli = commandLine();
  const server = await startModelServer({ answer: solveSum, latencyMs: 5 });
  onTestFinished(server.close);
  const data = PUBLIC_DATA ? path.join(PUBLIC_DATA, "mmlu") : writeExam({ rows: sums(14_042, 57) }).data;
  const portal = await cli.serve();
  expect((await cli.run(["dataset", "import", data, "--name", "cais/mmlu:all", "--public"])).code).toBe(0);
  const token = await cli.tokenFor("admin", "evaluator");
  const [, workerPid] = await portal.prints(/"worker.ready","pid":(\d+)/);

  const remote = { MILBENCH_URL: portal.url, MILBENCH_TOKEN: token };
  const command = cli.start(
    ["eval", "--url", server.url, "--model", server.model, "--task", "mmlu", "--json"],
    remote,
  );
  await expect.poll(() => server.requests.count, { ...SLOW, interval: 10 }).toBeGreaterThan(5000);
  process.kill(Number(workerPid), "SIGKILL");
  expect(server.requests.count).toBeLessThan(14_000);
  const { code, stdout } = await command.ended;
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { progress: { done: 14_042 }, results: [{ n: 14_042 }] },
  ]);

  const { port, password } = JSON.parse(readFileSync(path.join(cli.home, "postgres.json"), "utf8"));
  const sql = postgres({ host: "127.0.0.1", port, password, user: "milbench", database: "postgres" });
  const [stored] =
    await sql`select count(*)::int as answers, count(distinct position)::int as questions from answers`;
  await sql.end();
  expect(stored).toEqual({ answers: 14_042, questions: 14_042 });
  expect(server.requests.count).toBeLessThan(14_042 + 5000);
}, 240_000);
