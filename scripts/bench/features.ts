import { startEmbeddingServer } from "@/e2e/servers/embedding-server";
import { expectedAnswer, startModelServer } from "@/e2e/servers/model-server";
import { writeAndPass } from "@/e2e/servers/pair-writer";
import type { Benchmark, Finding } from "./benchmark";
import { doorsOf, type Round, type Step } from "./features-doors";
import { evaluationSteps } from "./features-evaluation";
import { writeInputs } from "./features-inputs";
import { type Cost, costOf } from "./features-meter";
import { fillAuditLog, portalSteps } from "./features-portal";
import { trainingSteps } from "./features-training";
import { insidePortal, sessionOf } from "./inside-portal";
import { type Portal, withPortal } from "./portal";

const STEPS = [...evaluationSteps, ...trainingSteps, ...portalSteps];
const SCALE = 10;
/** A sort, or an index that outgrows a cache, may add a little. */
const MOST_GROWTH = { whole: 1.2 * SCALE, bounded: 3 };
/** What a garbage collection or PostgreSQL's upkeep may add to any step. */
const NOISE = { cpuSeconds: 0.3, megabytes: 150 };
const MOST_PAGE_BYTES = 2 ** 20;

type Setting = Pick<Round, "portal" | "models" | "embeddings" | "clusterId">;

async function runRound(setting: Setting, scale: number, steps: Step[]): Promise<Cost[]> {
  const inputs = writeInputs(scale);
  const { size, bank, folder } = inputs;
  const made = { bank, folder, last: String(size.questions - 1), embeddings: setting.embeddings.url };
  const doors = doorsOf(setting.portal, await sessionOf("bench@example.test"));
  const round = { ...setting, ...doors, ...inputs, name: `exam-${size.questions}`, made };
  await fillAuditLog(size.records);
  const costs: Cost[] = [];
  for (const { what, door, run } of steps) {
    const work = async () => {
      const answer = await run(round);
      return typeof answer === "number" ? answer : 0;
    };
    costs.push(
      await costOf(work).catch((error) => Promise.reject(new Error(`${what} (${door}): ${error.message}`))),
    );
  }
  return costs;
}

function judge({ what, door, bounded }: Step, usual: Cost, large: Cost): Finding {
  const growth = bounded ? MOST_GROWTH.bounded : MOST_GROWTH.whole;
  const both = (figure: (cost: Cost) => number, digits: number) =>
    `${figure(usual).toFixed(digits)} → ${figure(large).toFixed(digits)}`;
  const figures = [
    `${both(({ seconds }) => seconds, 2)} s`,
    `${both(({ cpuSeconds }) => cpuSeconds, 2)} s of processor`,
    `${both(({ megabytes }) => megabytes, 0)} MB (+${large.rise.toFixed(0)})`,
    ...(large.bytes > 0 ? [`${both(({ bytes }) => bytes / 1024, 0)} kB sent`] : []),
  ];
  const met =
    large.cpuSeconds <= growth * usual.cpuSeconds + NOISE.cpuSeconds &&
    large.rise <= growth * usual.rise + NOISE.megabytes &&
    (door !== "page" || large.bytes <= MOST_PAGE_BYTES);
  const target = `${growth} times${door === "page" ? ", 1 MB" : ""}`;
  return { what: `${what} (${door})`, measured: figures.join(", "), target, met };
}

async function measureFeatures(portal: Portal, modelsUrl: string, embeddingsUrl: string) {
  const add = async (route: string, body: object) => (await portal.post(route, body)).id;
  const adopt = (model: string) => add("/models/adopt", { url: modelsUrl, model });
  const setting: Setting = {
    portal,
    models: [await adopt("first"), await adopt("second")],
    embeddings: { serverId: await add("/servers", { url: embeddingsUrl }), url: embeddingsUrl },
    clusterId: await add("/clusters", { name: "By hand", access: "none", workFolder: "/scratch/milbench" }),
  };
  // A first request loads code, which would hide growth. A command loads its code every time.
  await runRound(
    setting,
    1 / SCALE,
    STEPS.filter(({ door }) => door !== "command"),
  );
  const usual = await runRound(setting, 1, STEPS);
  const large = await runRound(setting, SCALE, STEPS);
  return STEPS.map((step, place) => judge(step, usual[place] as Cost, large[place] as Cost));
}

/** Every feature through each of its doors, at the usual size and at ten times that. */
export const features: Benchmark = async () => {
  const models = await startModelServer({
    models: ["first", "second"],
    answer: (prompt, model) => expectedAnswer(model + prompt),
    reply: (prompt, model) =>
      prompt.includes("<passage>") ? writeAndPass(prompt) : `**${model}** says: ${prompt.slice(-300)}`,
  });
  const embeddings = await startEmbeddingServer();
  try {
    return await withPortal((portal) =>
      insidePortal(portal, () => measureFeatures(portal, models.url, embeddings.url)),
    );
  } finally {
    embeddings.close();
    await models.close();
  }
};
