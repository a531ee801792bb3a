import { execFileSync } from "node:child_process";
import { expect } from "playwright/test";
import { column, pdfOf } from "@/e2e/pdf-files";
import { startModelServer } from "@/e2e/servers/model-server";
import { writeAndPass } from "@/e2e/servers/pair-writer";
import { writeQuestion } from "@/e2e/servers/question-writer";
import { startSlurmCluster } from "@/e2e/servers/slurm-cluster";
import { manual } from "@/e2e/support/manual";
import { restClient } from "@/e2e/support/rest-client";
import { installStandIn, instructions, steeredBase } from "@/e2e/support/training";
import {
  addBoard,
  addCluster,
  addTrainingSet,
  serveAndChat,
  stateOf,
  submitJob,
} from "@/e2e/support/training-pages";
import { readPdf } from "@/lib/adapters/documents/pdf";

/** A PDF that holds only a picture of the sentence. */
export async function scanOf(portal, sentence) {
  const pictures = [];
  const drawn = portal.write("drawn.pdf", pdfOf([column(72, 200, [sentence])]));
  async function recognise(picture) {
    pictures.push(picture);
    return [];
  }
  await readPdf({ path: drawn, name: "drawn.pdf" }, { recognise });
  return portal.write("scan.pdf", pdfOf(pictures));
}

/** Two pages that no link leads to: a search, and the form of a board, which only its owner is offered. */
export async function unlinkedPages(portal, email) {
  const rest = restClient(portal.url, await portal.cli("token", "create", email));
  const [[corpus], models] = await Promise.all([rest.get("/corpora"), rest.get("/models")]);
  const modelIds = models.filter(({ name }) => name.includes("SmolLM2")).map(({ id }) => id);
  const board = await rest.post("/boards", { name: "Own", tasks: ["mmlu"], modelIds, roles: ["trainer"] });
  return [`/admin/corpora/${corpus.id}/search?query=gate`, `/boards/${board.id}/edit`];
}

/** Makes one of each thing that has a page, with test servers and a real Slurm on loopback. */
export async function fill(portal, page) {
  const manuals = [1, 2].map((seed) => portal.write(`manual-${seed}.txt`, manual(40, seed)));
  await portal.cli("corpus", "add", ...manuals, "--name", "sites");
  await portal.cli("corpus", "reserve", "sites");
  const writers = [
    [writeAndPass, "synthesize", "sites", "--name", "pairs", "--target", "3"],
    [writeQuestion, "task", "build", "sites", "--form", "exam", "--size", "4"],
  ];
  const runs = [];
  for (const [reply, ...command] of writers) {
    const server = await startModelServer({ reply, answer: () => "A", models: [`${command[0]}-writer`] });
    const model = ["--url", server.url, "--model", server.model];
    await portal.cli(...command, ...model);
    runs.push((await portal.json("eval", ...model, "--task", "exam")).results[0].runId);
    await server.close();
  }

  // Slurm takes a host whose only address is 127.0.0.1 to have no IPv4.
  execFileSync("ip", ["address", "add", "127.0.0.3/8", "dev", "lo"]);
  const slurm = await startSlurmCluster();
  installStandIn(slurm);
  await addCluster(portal, slurm, { pollSeconds: 0.5 });
  await addTrainingSet(portal, "items", instructions(60), "10");
  await addBoard(portal, "Doctrine", ["doctrine-sample"], { limit: 10 });
  const base = await steeredBase(slurm, "base-7b");
  const job = { "Model name": "tuned", Board: "Doctrine", "Time limit (minutes)": 30, folder: base.path };
  await submitJob(page, { ...job, stages: [{ Data: "items", Steps: 10 }] });
  await expect(stateOf(page)).toHaveText("Finished", { timeout: 240_000 });
  const report = await page.getByRole("link", { name: "Open the report" }).getAttribute("href");
  const jobId = page.url().split("/").at(-1);
  await serveAndChat(page, "tuned", "How is it stored?", 120_000);
  const compared = `/compare/questions?first=${runs[0]}&second=${runs[1]}&change=lost`;
  const seeds = [report, compared, `/admin/training/overlay?job=${jobId}`, new URL(page.url()).pathname];
  return { slurm, seeds: [...seeds, "/tasks/exam"] };
}
