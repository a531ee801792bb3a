import { readdirSync } from "node:fs";

/** The route of each page.tsx, such as `/models/[id]`. */
export const ROUTES = readdirSync("app", { recursive: true, encoding: "utf8" })
  .filter((file) => /(^|\/)page\.tsx$/.test(file))
  .map((file) => `/${file}`.replace(/\/\([^/]+\)|\/page\.tsx$/g, "") || "/")
  .sort();

/** Gives an address for a route, on an installation that `fill` has filled. A new kind of id throws. */
export async function addressesOn(rest) {
  const first = async (path, key) => {
    const reply = await rest.get(path);
    return (key ? reply[key] : reply)[0]?.id;
  };
  const evaluation = (await rest.get("/evaluations")).evaluations.at(-1);
  const [run, rival] = evaluation.runs.filter(({ task }) => task.name === "held-exam");
  const [rules, sites] = await rest.get("/corpora");
  const job = await first("/training", "jobs");
  const parts = {
    "/admin/clusters/[id]": (await rest.get("/clusters")).at(-1).id,
    "/admin/corpora/[id]": rules.id,
    "/admin/corpora/[id]/documents/[document]": 1,
    "/admin/serving/[id]": await first("/servings", "servings"),
    "/admin/synthesis/[id]": await first("/syntheses"),
    "/admin/training-sets/[id]": await first("/training-sets"),
    "/admin/training/[id]": job,
    "/boards/[id]": await first("/boards"),
    "/chat/[id]": await first("/conversations", "conversations"),
    "/curation/[id]": await first("/curations"),
    "/datasets/[id]": await first("/datasets?name=held-exam"),
    "/evaluations/[id]": evaluation.id,
    "/models/[id]": run.model.id,
    "/review/[name]": "open-exam",
    "/runs/[id]": run.id,
    "/tasks/[name]": "copied-exam",
    "/task-builds/[id]": (await rest.get("/task-builds")).find(({ form }) => form === "mr").id,
    "/task-builds/reserve/[corpus]": sites.id,
  };
  const special = {
    "/admin/corpora/[id]/search": `/admin/corpora/${rules.id}/search?query=compass`,
    "/admin/training/overlay": `/admin/training/overlay?job=${job}`,
    "/compare": `/compare?first=${run.model.id}&second=${rival.model.id}`,
    "/compare/questions": `/compare/questions?first=${run.id}&second=${rival.id}&change=lost`,
    "/curation/new": "/curation/new?dataset=topics",
    "/review/[name]/drafts": "/review/sites-exam/drafts",
  };
  const partOf = (part, at, route) => {
    const value = parts[route.slice(0, at + part.length)];
    if (value === undefined) throw new Error(`Say here which ${part} shows ${route}.`);
    return value;
  };
  return (route) => special[route] ?? route.replace(/\[[^/]+\]/g, partOf);
}
