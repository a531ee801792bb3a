import { startEmbeddingServer } from "@/e2e/servers/embedding-server";
import { slurmMissing, startSlurmCluster } from "@/e2e/servers/slurm-cluster";
import { registerOverRest } from "@/e2e/support/clusters";
import { jsonLines } from "@/e2e/support/exam";
import { manual } from "@/e2e/support/manual";
import { topicalExam } from "@/e2e/support/topical-exam";
import { installStandIn, steeredBase } from "@/e2e/support/training";
import { stepsOf } from "./steps";

const recipeOn = (path) => ({
  base: { type: "path", path },
  stages: [{ kind: "chat", data: { type: "set", id: "mix" }, maxSteps: 4 }],
  resources: { minutes: 30 },
});

/** Leaves a log, curves, two ended servings and a model with a lineage. */
async function trainOnce(rest) {
  const slurm = await startSlurmCluster();
  try {
    installStandIn(slurm);
    const cluster = await registerOverRest(rest, slurm);
    const recipe = recipeOn((await steeredBase(slurm, "sentry")).path);
    await rest.finished(
      (await rest.post("/training", { name: "sentry-7b", clusterId: cluster.id, recipe })).id,
    );
  } finally {
    await slurm.stop();
  }
}

/** Stores a curation, built tasks, clusters, a lineage and training jobs. Gives the routes that read them. */
export async function fillAdapting(rest) {
  const { finished } = rest;
  const { imported, corpusOf } = stepsOf(rest);

  const rows = topicalExam(120).map(({ field, ...row }) => ({ ...row, subject: field }));
  await imported("/imports", "topics", "topics.jsonl", jsonLines(rows), { public: true });
  const embedder = await startEmbeddingServer();
  // Servers are listed by address, so this one must follow the model server whatever their ports.
  const url = embedder.url.replace("127.0.0.1", "localhost");
  const embeddings = { serverId: (await rest.post("/servers", { url })).id, model: "words" };
  const wish = { dataset: "topics", name: "topics-small", text: ["question"], size: 30, maxTopics: 4 };
  const curation = (await rest.post("/curations", { ...wish, embeddings })).id;
  await finished(curation, "/curations").finally(embedder.close);

  const bySubject = { models: ["first", "second"], tasks: ["topics-small"] };
  await finished((await rest.post("/evaluations", bySubject)).id);

  await rest.post(`${await corpusOf("sites", manual(60))}/reservations`, {});
  const forms = { corpus: "sites", name: "sites", forms: ["mr", "exam"], size: 8, generator: "first" };
  const builds = await rest.post("/task-builds", forms);
  for (const { id } of builds) await finished(id, "/task-builds");

  const [[set], models] = await Promise.all([rest.get("/training-sets"), rest.get("/models")]);
  const second = models.find(({ name }) => name === "second");
  await finished((await rest.put(`/models/${second.id}/lineage`, { setIds: [set.id] })).jobId);
  if (!slurmMissing()) await trainOnce(rest);

  const carried = await rest.post("/clusters", {
    workFolder: "/scratch/milbench",
    name: "Carried",
    access: "none",
  });
  const recipe = recipeOn("/models/base");
  const job = await rest.post("/training", { name: "supply-7b", clusterId: carried.id, recipe });

  return [
    `/curations/${curation}`,
    ...builds.map(({ id }) => `/task-builds/${id}`),
    `/clusters/${carried.id}`,
    `/training/${job.id}`,
    `/models/${second.id}/lineage`,
  ];
}
