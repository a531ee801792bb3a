import { createRouterClient } from "@orpc/server";
import { onTestFinished } from "vitest";
import { startModelServer } from "@/e2e/servers/model-server";
import { jobKinds } from "@/lib/job-kinds";
import { attendJob } from "@/lib/platform/jobs/attend";
import { router } from "@/lib/router";
import { solveSum } from "./exam";
import { callerFor, operatorCaller } from "./installation";

export const operator = createRouterClient(router, { context: operatorCaller });

/** The operations as `actor` calls them. Their jobs wait for `attend`. */
export const apiAs = (actor) =>
  createRouterClient(router, { context: { ...callerFor(actor), attendsJobs: true } });

export const attend = (id, stop = new AbortController().signal) => attendJob(jobKinds, id, stop);

/** A registered model on a test server that gets every sum right, unless told otherwise. */
export async function servedModel(options = {}) {
  const server = await startModelServer({
    answer: solveSum,
    models: [`model-${crypto.randomUUID()}`],
    ...options,
  });
  onTestFinished(server.close);
  const model = await operator.models.adopt({ url: server.url, model: server.model, apiKey: options.apiKey });
  return { server, model, request: { models: [model.id], clearedUrls: model.urls } };
}

export async function evaluate(request, api = operator) {
  const { id } = await api.evaluations.start(request);
  await attend(id);
  return api.evaluations.get({ id });
}

export async function samplesOf(run, api = operator) {
  const text = await new Response(await api.answers.export({ id: run.id })).text();
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
