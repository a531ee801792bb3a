import fs from "node:fs";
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

const datasets: Step[] = [
  making("Import a bank", "dataset", async ({ importFile, portal, bank, name }) => {
    const job = await importFile("/imports", bank, { name, public: true });
    return (await portal.get(`/imports/${job}`)).id;
  }),
  command("Import a bank", "dataset import {bank} --name {name}-copy --public"),
  making("Import plain rows", "spare", async ({ importFile, portal, bank, name }) => {
    const job = await importFile("/imports", bank, { name: `${name}-rows`, as: "rows", public: true });
    return (await portal.get(`/imports/${job}`)).id;
  }),
  ...bounded(
    ...view("A dataset", "/datasets/{dataset}", "/datasets/{dataset}"),
    ...view("Its last rows", "/datasets/{dataset}/rows?from={last}", "/datasets/{dataset}/rows?from={last}"),
  ),
  download("Export a dataset", "/datasets/{dataset}/export"),
  command("Export a dataset", "dataset export {name}"),
  making("Add a task", "taskFile", async ({ portal, name, folder }) => {
    const copy = async (as: string) =>
      (await portal.get<{ source: string }>(`/tasks/${name}/source?copyAs=${name}-${as}`)).source;
    await portal.post("/tasks", { source: await copy("typed"), basedOn: name });
    fs.writeFileSync(`${folder}/task.yaml`, await copy("file"));
    return `${folder}/task.yaml`;
  }),
  command("Add a task", "task add {taskFile}"),
  ...bounded(...view("Preview a task", "/tasks/{name}/preview", "/tasks/{name}")),
  download("Preview its last question", "/tasks/{name}/preview?index={last}"),
  command("Export a task", "task export {name} {folder}/exported"),
];

async function rescore({ portal, name }: Round) {
  const review = `/tasks/${name}/review`;
  const { items } = await portal.get<{ items: { rowId: number }[] }>(`${review}?index=0`);
  await portal.put(`${review}/rows/${items[0]?.rowId}`, { version: 1, action: "retire", why: "other" });
  const repair = await portal.post<{ evaluations: { id: string }[] }>(`${review}/repairs`, { version: 1 });
  if (repair.evaluations.length === 0) throw new Error("Nothing was scored again.");
  for (const { id } of repair.evaluations) await portal.finished(id);
}

const results: Step[] = [
  making("Evaluate two models", "evaluation", async ({ job, portal, models, name, made }) => {
    const id = await job("/evaluations", { models, tasks: [name] });
    const { runs } = await portal.get<{ runs: { id: number }[] }>(`/evaluations/${id}`);
    [made.run = "", made.otherRun = ""] = runs.map((run) => String(run.id));
    return id;
  }),
  command("Evaluate a model", "eval --model first --task {name}-copy"),
  ...view("An evaluation", "/evaluations/{evaluation}", "/evaluations/{evaluation}"),
  ...bounded(...view("Wrong answers", "/runs/{run}/answers?state=wrong", "/runs/{run}?state=wrong")),
  ...view("Search answers in vain", "/runs/{run}/answers?text=absent", "/runs/{run}?text=absent"),
  download("Export answers", "/runs/{run}/export"),
  ...view("Compare", "/comparison?first={run}&second={otherRun}", "/compare?first={run}&second={otherRun}"),
  command("Compare", "compare {run} {otherRun}"),
  making("Make a board", "board", async ({ portal, name, models }) => {
    return (await portal.post("/boards", { name, tasks: [name], modelIds: models, roles: ["leader"] })).id;
  }),
  ...view("A board", "/boards/{board}", "/boards/{board}"),
  page("A board by subject", "/boards/{board}?subjects={name}"),
  page("A board's report", "/boards/{board}/report"),
  download("Export a board", "/leaderboard/export?board={board}"),
  rest("Rank suspect questions", async ({ portal, name }) =>
    portal.finished((await portal.post<{ jobId: string }>(`/tasks/${name}/review/ranking`, {})).jobId),
  ),
  ...bounded(...view("The review queue", "/tasks/{name}/review", "/review/{name}")),
  rest("Repair and rescore", rescore),
];

const curation: Step[] = [
  making("Embed and curate", "curation", ({ job, name, size, embeddings: { serverId } }) =>
    job("/curations", {
      ...{ dataset: name, task: name, name: `${name}-curated`, text: ["question"] },
      ...{ size: size.questions / 10, embeddings: { serverId, model: "words" } },
    }),
  ),
  command(
    "Curate from stored embeddings",
    "curate {name} --task {name} --text question --size 200 --topics 10 --name {name}-200 --url {embeddings} --model words",
  ),
  ...bounded(...view("A curation", "/curations/{curation}", "/curation/{curation}")),
];

export const evaluationSteps = [...datasets, ...results, ...curation];
