import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { emptyPlace, newFolder, onDatabase } from "./releases/stored";
import { commandLine } from "./support/command";
import { solveSum } from "./support/exam";
import { examCsv } from "./support/importing";
import { serve } from "./support/registry";
import { restClient } from "./support/rest-client";

const [QUESTION, KEY, METRICS] = ["Zebracorn", "sk-planted-key", "a-token-for-the-scraper-of-the-metrics"];

test("a running portal is watched, linked to and backed up, and its logs hold no key or question", async () => {
  const cli = commandLine({ env: { MILBENCH_METRICS_TOKEN: METRICS, MILBENCH_DEBUG: "0", PORT: "" } });
  const portal = await cli.serve();
  const { stdout: link } = await cli.run(["user", "add", "staff@example.test", "--role", "admin,evaluator"]);
  expect(link).toMatch(`http://localhost:${portal.PORT}/welcome/`);
  const token = (await cli.run(["token", "create", "staff@example.test"])).stdout.trim();
  const rest = restClient(portal.url, token);
  const exam = examCsv(4, { marker: `${QUESTION} ` });
  const startImport = (name) => rest.startImport("/imports", "exam.csv", exam, { name });
  await rest.finished(await startImport(QUESTION));
  const server = await serve({ apiKey: KEY, answer: solveSum });
  const model = await rest.post("/models/adopt", { url: server.url, model: server.model, apiKey: KEY });
  await rest.post(`/servers/${(await rest.get("/servers"))[0].id}/clearance`, {});
  server.fail({ with: 400, when: (prompt) => prompt.includes(`${QUESTION} What is 3`) });
  const { id } = await rest.post("/evaluations", { models: [model.id], tasks: [QUESTION] });
  await (await rest.send(`/jobs/${id}/events`)).text();

  const scrape = (bearer) =>
    fetch(`${portal.url}/api/metrics`, { headers: { authorization: `Bearer ${bearer}` } });
  for (const bearer of ["", token]) expect((await scrape(bearer)).status).toBe(401);
  const metrics = await (await scrape(METRICS)).text();
  expect(metrics.split("\n")).toEqual(
    expect.arrayContaining([
      "milbench_workers 1",
      'milbench_jobs{kind="evaluate",status="completed"} 1',
      'milbench_questions{outcome="answered"} 3',
      'milbench_questions{outcome="unanswered"} 1',
    ]),
  );
  expect(metrics).not.toMatch(new RegExp(`${QUESTION}|${server.model}|127.0|staff`, "i"));

  const folder = newFolder();
  const [file, phrase] = [path.join(folder, "milbench.backup"), path.join(folder, "phrase")];
  fs.writeFileSync(phrase, "a passphrase for tests\r\n");
  expect(await cli.run(["backup", file], { MILBENCH_PASSPHRASE: "short" })).toMatchObject({ code: 2 });
  expect(await cli.run(["backup", file, "--passphrase-file", phrase])).toMatchObject({ code: 0 });
  const elsewhere = { ...(await emptyPlace()), MILBENCH_PASSPHRASE: "a passphrase for tests" };
  expect(await cli.run(["restore", file], elsewhere)).toMatchObject({ code: 0 });
  expect((await cli.run(["dataset", "export", QUESTION], elsewhere)).stdout).toContain(
    `${QUESTION} What is 3`,
  );

  // Each fault makes an error that quotes what it failed on: in the worker, an operation and a page.
  const { port, password } = JSON.parse(fs.readFileSync(path.join(cli.home, "postgres.json"), "utf8"));
  await onDatabase(`postgres://milbench:${password}@127.0.0.1:${port}/postgres`, async (sql) => {
    await sql`alter table dataset_rows add check (data::int > 0) not valid`;
    await sql`alter table chat_prompt_sets add check (prompts::int > 0)`;
    await startImport("second");
    await expect(rest.post("/prompt-sets", { name: "set", prompts: [KEY] })).rejects.toThrow("reference");
    await portal.prints(/"event":"job.import"/);
    await sql`insert into settings values ('markings', ${QUESTION})`;
  });
  await fetch(`${portal.url}/sign-in`);
  await portal.prints(/"event":"library".*SyntaxError/);
  portal.child.kill();
  const { stderr } = await portal.ended;
  const events = stderr
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).event);
  expect(events).toEqual(expect.arrayContaining(["worker.ready", "promptSets.create"]));
  const logs = stderr + fs.readFileSync(path.join(cli.home, "postgres.log"), "utf8");
  for (const secret of [QUESTION, KEY, token, password]) expect(logs).not.toContain(secret);
}, 120_000);

test("a misspelt setting stops a command before it does anything, and fails the doctor", async () => {
  const cli = commandLine({ env: { MILBENCH_ULR: "https://portal.example.test" } });
  const [listed, examined] = await Promise.all([cli.run(["user", "list"]), cli.run(["doctor"])]);
  expect(listed).toMatchObject({ code: 2, stderr: expect.stringContaining("Did you mean MILBENCH_URL?") });
  expect(examined).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Settings +failed +MILBENCH_ULR/),
  });
  expect(fs.readdirSync(cli.home)).toEqual([]);
});
