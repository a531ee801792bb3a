import fs from "node:fs";
import path from "node:path";
import {
  bounded,
  command,
  download,
  making,
  page,
  type Round,
  rest,
  type Step,
  view,
} from "./features-doors";

async function addCorpus({ portal, name, documents }: Round) {
  const { id } = await portal.post("/corpora", { name });
  const files = documents.map((file) => ({
    path: path.basename(file),
    size: fs.statSync(file).size,
    stamp: "1",
  }));
  type Offer = { wanted: { index: number; source: number }[] };
  for (const { index, source } of (await portal.post<Offer>(`/corpora/${id}/offers`, { files })).wanted)
    await portal.sendBytes(
      `/corpora/${id}/files?source=${source}&offset=0`,
      await fs.openAsBlob(`${documents[index]}`),
    );
  await portal.finished((await portal.post<{ jobId: string }>(`/corpora/${id}/readings`, {})).jobId);
  return id;
}

const corpus: Step[] = [
  making("Add a corpus", "corpus", addCorpus),
  command("Add a corpus", "corpus add {folder}/manuals --name {name}-copy"),
  ...bounded(...view("Its documents", "/corpora/{corpus}/documents", "/admin/corpora/{corpus}")),
  ...view(
    "Search a corpus",
    "/corpora/{corpus}/search?query=fuel+fog",
    "/admin/corpora/{corpus}/search?query=fuel+fog",
  ),
  command("Search a corpus", "corpus search {name} fuel fog"),
  download("Export a corpus", "/corpora/{corpus}/export"),
  command("Export a corpus", "corpus export {name}"),
  making("Synthesize", "pairs", ({ job, name }) =>
    job("/syntheses", { name, corpus: name, generator: "first", categories: ["summarization"] }),
  ),
  command("Synthesize", "synthesize {name}-copy --model first --category summarization --name {name}-copy"),
  ...bounded(
    ...view("A synthesis", "/syntheses/{pairs}", "/admin/synthesis/{pairs}"),
    ...view("Its pairs", "/syntheses/{pairs}/pairs", "/admin/synthesis/{pairs}/pairs"),
  ),
  download("Export pairs", "/syntheses/{pairs}/export"),
  command("Export pairs", "pairs export {name}"),
];

async function checkData({ portal, made }: Round) {
  const data = { type: "set", id: made.set };
  const check = () => portal.post<{ state: string; jobId?: string }>("/training-data/checks", { data });
  const { jobId } = await check();
  if (!jobId) throw new Error("The new tasks called for no check.");
  await portal.finished(jobId);
  if ((await check()).state !== "passed") throw new Error("The training set did not pass its check.");
}

const training: Step[] = [
  rest("Import instructions", ({ importFile, instructions, name }) =>
    importFile("/training-sources", instructions, { name: `${name}-instructions` }),
  ),
  making("Build a training set", "set", ({ job, name }) =>
    job("/training-sets", { name, sources: [{ type: "dataset", name: `${name}-instructions` }] }),
  ),
  command(
    "Build a training set",
    "training-set build --name {name}-mix --dataset {name}-instructions --pairs {name}-copy",
  ),
  ...bounded(...view("A training set", "/training-sets/{set}/rows", "/admin/training-sets/{set}")),
  download("Export a training set", "/training-sets/{set}/export"),
  download("Export it as Parquet", "/training-sets/{set}/export?format=parquet"),
  command("Export a training set", "training-set export {name}"),
  making("Build a task", "build", async ({ portal, name, size }) => {
    const request = { corpus: name, name, forms: ["nsr"], documents: "all", size: size.documents * 10 };
    const builds = await portal.post<{ id: string }[]>("/task-builds", request);
    return portal.finished(`${builds[0]?.id}`);
  }),
  command("Build a task", "task build {name}-copy --form mr --all-documents"),
  ...bounded(...view("A task's build", "/task-builds/{build}", "/task-builds/{build}")),
  rest("Check a recipe's data", checkData),
  ...bounded(page("The recipe form", "/admin/training/new")),
  making("Make a job by hand", "training", ({ job, name, clusterId, made }) => {
    const stages = [{ kind: "chat", data: { type: "set", id: made.set } }];
    const recipe = { base: { type: "path", path: "/models/base-7b" }, stages };
    return job("/training", { name, clusterId, byHand: true, recipe });
  }),
  download("Download its bundle", "/training/{training}/bundle"),
  command("Download its bundle", "train bundle {training}"),
];

export const trainingSteps = [...corpus, ...training];
