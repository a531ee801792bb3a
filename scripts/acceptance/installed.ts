import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect } from "playwright/test";
import { jsonLines } from "@/e2e/support/exam";
import { freePort } from "@/e2e/support/free-port";
import { restClient } from "@/e2e/support/portal";
import { topicalExam } from "@/e2e/support/topical-exam";

export const BUILT_IN_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

export async function step(title, work) {
  const began = performance.now();
  const result = await work();
  console.log(`ok  ${title} (${((performance.now() - began) / 1000).toFixed(1)} s)`);
  return result;
}

/** Drives an installed `milbench`. `launch` gives the whole command line for some arguments. */
export async function installed(launch, { env, ...how }) {
  const PORT = String(await freePort());
  const url = `http://localhost:${PORT}`;

  function start(args, more = {}) {
    const [program, ...rest] = launch(args);
    const child = spawn(program, rest, { ...how, env: { ...env, PORT, ...more }, detached: true });
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => {
        printed[name] += text;
      });
    const signal = () => child.exitCode ?? child.signalCode ?? process.kill(-child.pid, "SIGTERM");
    process.once("exit", signal);
    const ended = once(child, "close").then(([code]) => ({ code, ...printed }));
    return { printed, signal, ended: ended.finally(() => process.off("exit", signal)) };
  }

  const portal = {
    url,
    home: how.cwd,
    run: (args, more = {}) => start(args, more).ended,
    async cli(...args) {
      const { code, stdout, stderr } = await portal.run(args);
      expect(code, `milbench ${args.join(" ")}\n${stderr}`).toBe(0);
      return stdout.trim();
    },
    json: async (...args) => JSON.parse(await portal.cli(...args, "--json")),
    write(name, content) {
      fs.writeFileSync(path.join(portal.home, name), content);
      return path.join(portal.home, name);
    },
    async serve() {
      const { printed, signal, ended } = start(["serve"]);
      await expect.poll(() => printed.stdout + printed.stderr, { timeout: 120_000 }).toMatch(/is running at/);
      return { printed, stop: () => signal() && ended };
    },
    async restAs(...roles) {
      const email = `${crypto.randomUUID()}@example.test`;
      await portal.cli("user", "add", email, ...roles.flatMap((role) => ["--role", role]));
      return restClient(url, await portal.cli("token", "create", email));
    },
    async importAndCurate() {
      await portal.cli(
        "dataset",
        "import",
        portal.write("exam.jsonl", jsonLines(topicalExam(150))),
        "--name",
        "exam",
      );
      await portal.cli("curate", "exam", "--text", "question", "--size", "30", "--name", "exam-30");
      const rows = (await portal.cli("dataset", "export", "exam-30"))
        .split("\n")
        .map((row) => JSON.parse(row));
      expect(rows).toHaveLength(30);
      expect(new Set(rows.map(({ topic }) => topic)).size).toBeGreaterThan(1);
    },
    async evaluateLocally(task) {
      const { results } = await portal.json(
        "eval",
        "--local",
        BUILT_IN_MODEL,
        "--task",
        task,
        "--limit",
        "3",
      );
      expect(results[0]).toMatchObject({ task, n: 3 });
    },
  };
  return portal;
}
