import { startEmbeddingServer } from "@/e2e/servers/embedding-server";
import { slurmMissing, startSlurmCluster } from "@/e2e/servers/slurm-cluster";
import { fakeWeights, registerOverRest } from "@/e2e/support/clusters";
import { jsonLines } from "@/e2e/support/exam";
import { manual } from "@/e2e/support/manual";
import { topicalExam } from "@/e2e/support/topical-exam";
import { stepsOf, until } from "./steps";

async function serveOnce(rest) {
  const slurm = await startSlurmCluster();
  try {
    const cluster = await registerOverRest(rest, slurm);
    const weights = await fakeWeights(slurm, "sentry");
    const serving = `/servings/${(await rest.post("/servings", { clusterId: cluster.id, weights })).id}`;
    await rest.post(`${serving}/stop`, {});
    await until(
      () => rest.get(serving),
      ({ finishedAt }) => finishedAt,
    );
  } finally {
    await slurm.stop();
  }
}

/** Stores a curation, built tasks, clusters, a training job and a serving. Gives the routes that read them. */
export async function fillAdapting(rest) {
  const { finished, imported, corpusOf } = stepsOf(rest);

  const rows = topicalExam(120).map(({ field, ...row }) => ({ ...row, subject: field }));
  await imported("/imports", "topics", "topics.jsonl", jsonLines(rows), { public: true });
  const embedder = await startEmbeddingServer();
  const embeddings = { serverId: (await rest.post("/servers", { url: embedder.url })).id, model: "words" };
  const wish = { dataset: "topics", name: "topics-small", text: ["question"], size: 30, maxTopics: 4 };
  const curation = (await rest.post("/curations", { ...wish, embeddings })).id;
  await finished(curation, "/curations").finally(embedder.close);

  const bySubject = { models: ["first", "second"], tasks: ["topics-small"] };
  await finished((await rest.post("/evaluations", bySubject)).id);

  await rest.post(`${await corpusOf("sites", manual(60))}/reservations`, {});
  const forms = { corpus: "sites", name: "sites", forms: ["mr", "exam"], size: 8, generator: "first" };
  const builds = await rest.post("/task-builds", forms);
  for (const { id } of builds) await finished(id, "/task-builds");

  const carried = await rest.post("/clusters", {
    workFolder: "/scratch/milbench",
    name: "Carried",
    access: "none",
  });
  const job = await rest.post("/training", {
    name: "supply-7b",
    clusterId: carried.id,
    recipe: {
      base: { type: "path", path: "/models/base" },
      stages: [{ kind: "chat", data: { type: "set", id: "mix" } }],
      resources: { minutes: 30 },
    },
  });

  if (!slurmMissing()) await serveOnce(rest);

  return [
    `/curations/${curation}`,
    ...builds.map(({ id }) => `/task-builds/${id}`),
    `/clusters/${carried.id}`,
    `/training/${job.id}`,
  ];
}
