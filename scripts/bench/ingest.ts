import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { scratchFolder } from "@/e2e/support/scratch";
import { figure } from "@/lib/core/text/numbers";
import { type Benchmark, timeAndMemory } from "./benchmark";
import { measureCommand } from "./clients";

const PAGES_PER_CORE = 150;

/** `corpus add` on the public PDFs, once and several times over, from process start to a searchable corpus. */
export const ingest: Benchmark = async ({ data }) => {
  const originals = path.join(data, "army-pdf");
  const env = { MILBENCH_HOME: scratchFolder() };
  const milbench = (...args: string[]) => measureCommand(["corpus", ...args], env);
  await milbench("list");

  async function add(copies: number) {
    const folder = scratchFolder();
    // Every copy is read, cleaned and indexed in full before it is found to be a duplicate.
    for (let copy = 0; copy < copies; copy++) fs.symlinkSync(originals, path.join(folder, String(copy)));
    const run = () => milbench("add", folder, "--name", `copies-${copies}`, "--json");
    const first = await run();
    const { pages } = JSON.parse(first.stdout).corpus;
    return { ...first, pages, speed: pages / first.seconds / os.availableParallelism(), again: await run() };
  }

  const [small, middling, large] = [await add(1), await add(4), await add(12)];
  const finding = (run: typeof small) => ({
    what: `${figure(run.pages)} pages`,
    measured: `${Math.round(run.speed)} pages a second per core; ${timeAndMemory(run)}`,
  });
  const growth = large.megabytes / middling.megabytes;
  return [
    finding(small),
    finding(middling),
    { ...finding(large), target: `${PAGES_PER_CORE} per core`, met: large.speed >= PAGES_PER_CORE },
    {
      what: "Memory, for three times the pages",
      measured: `${growth.toFixed(2)} times`,
      target: "under 1.3",
      met: growth < 1.3,
    },
    { what: "The largest folder again", measured: timeAndMemory(large.again) },
  ];
};
