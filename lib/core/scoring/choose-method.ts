import { Refusal } from "@/lib/core/errors";
import type { ScoringRules } from "@/lib/core/harness/definition";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { findShapeProblem, surelyOneToken } from "./labels";
import { METHOD_LABELS, type Method } from "./methods";
import { likelihoodMetrics, WHOLE_DISTRIBUTION_METRICS } from "./metrics";
import type { TaskShape } from "./shape";
import { TOP_COUNT } from "./top-five";

interface ProbedModel {
  name: string;
  profile: ServerProfile;
  /** From `findLabelProblem`. It rules out the top-five rule. */
  labelProblem?: string | null;
}

export interface MethodRequest {
  rules: ScoringRules;
  shape: TaskShape;
  models: ProbedModel[];
  method?: Method;
  chat?: boolean;
}

interface Way {
  method: Method;
  chat: boolean;
}

export type MethodChoice = Way & { reason: string };

function taskObstacle({ rules, shape }: MethodRequest, method: Method): string | null {
  if (rules.outputType === "generate_until") {
    return method === "generate" ? null : "the task asks for written answers";
  }
  if (method === "loglikelihood") return null;
  if (rules.outputType !== "multiple_choice") return "the task measures the likelihood of given text";
  const main = rules.metrics[0]?.name ?? "";
  if (WHOLE_DISTRIBUTION_METRICS.includes(main)) return `the metric ${main} needs every choice's likelihood`;
  return method === "top5" ? findShapeProblem(shape) : null;
}

function topCount({ topTokens }: ServerProfile, chat: boolean): number {
  return chat ? topTokens.chat : topTokens.completion;
}

function modelObstacle({ name, profile, labelProblem }: ProbedModel, { method, chat }: Way): string | null {
  if (chat && !profile.chat) return `${name} does not take chat messages`;
  if (!chat && !profile.completion) return `${name} takes only chat messages`;
  if (method === "generate") return null;
  if (chat && profile.thinking) return `${name} thinks before it answers in chat`;
  if (method === "loglikelihood") {
    if (!profile.continuations) return `the server of ${name} gives no logprobs for given text`;
    return chat && !profile.chatContinuations
      ? `the server of ${name} cannot score given text in chat`
      : null;
  }
  if (topCount(profile, chat) === 0) return `the server of ${name} returns no logprobs`;
  return labelProblem ? `on ${name}, ${labelProblem}` : null;
}

function obstacle(request: MethodRequest, way: Way): string | null {
  const obstacles = request.models.map((model) => modelObstacle(model, way));
  return taskObstacle(request, way.method) ?? obstacles.find(Boolean) ?? null;
}

/** The methods that suit the task, best first, and why the first is best. */
function preference({ rules, shape }: MethodRequest): { methods: Method[]; why: string } {
  if (rules.outputType === "generate_until")
    return { methods: ["generate"], why: "the task asks for written answers" };
  if (rules.outputType !== "multiple_choice") {
    return { methods: ["loglikelihood"], why: "the task measures the likelihood of given text" };
  }
  const shortLabels = !findShapeProblem(shape) && shape.labels?.every(surelyOneToken);
  if (!shortLabels)
    return { methods: ["loglikelihood", "generate"], why: "the choices are not one-token labels" };
  const [metric] = likelihoodMetrics(rules);
  return metric
    ? { methods: ["loglikelihood", "top5", "generate"], why: `the task lists the metric ${metric}` }
    : { methods: ["top5", "loglikelihood", "generate"], why: "the choices are one-token labels" };
}

function waysOf({ chat, models }: MethodRequest, methods: Method[]): Way[] {
  return methods.flatMap((method) => {
    // A thinking model is trained to write its answers through its chat template.
    const chatFirst = method === "generate" && models.some(({ profile }) => profile.thinking);
    return (chat === undefined ? [chatFirst, !chatFirst] : [chat]).map((mode) => ({ method, chat: mode }));
  });
}

function describe({ method, chat }: Way): string {
  return `${METHOD_LABELS[method]} ${chat ? "in chat" : "on exact text prompts"}`;
}

function obstaclesOf(request: MethodRequest, ways: Way[]): string {
  return [...new Set(ways.map((way) => obstacle(request, way)))].join(", and ");
}

function refuse(request: MethodRequest, tried: Way[]): Refusal {
  const free = { ...request, chat: undefined };
  const other = waysOf(free, preference(request).methods).find((way) => !obstacle(request, way));
  const fix = other
    ? `Use the method "${other.method}" ${other.chat ? "in chat" : "without chat"}, or leave the choice to MilBench.`
    : `Serve the model from a server that can, such as llama.cpp, vLLM or the built-in runner${request.models.length > 1 ? ", or evaluate the models separately" : ""}.`;
  const subject = request.method
    ? `The method "${request.method}" cannot be used`
    : "No method can score this task";
  return new Refusal("invalid", `${subject}: ${obstaclesOf(request, tried)}. ${fix}`, {
    details: { field: "method" },
  });
}

/** What the chosen way gives up, if anything. */
function caveats({ rules, models }: MethodRequest, { method, chat }: Way): string[] {
  const lost = method === "loglikelihood" ? [] : likelihoodMetrics(rules);
  const stinting =
    method === "top5" ? models.filter(({ profile }) => topCount(profile, chat) < TOP_COUNT) : [];
  return [
    ...(lost.length ? [`Only log-likelihood gives ${lost.join(" and ")}, which this run leaves out.`] : []),
    ...stinting.map(({ name }) => `The server of ${name} listed fewer than five candidates when probed.`),
  ];
}

/** One method and prompt mode that every model supports, so that their scores compare. */
export function chooseMethod(request: MethodRequest): MethodChoice {
  const { methods, why } = request.method
    ? { methods: [request.method], why: "it was asked for" }
    : preference(request);
  const ways = waysOf(request, methods);
  const place = ways.findIndex((way) => !obstacle(request, way));
  const way = ways[place];
  if (!way) throw refuse(request, ways);

  const because = place === 0 ? why : obstaclesOf(request, ways.slice(0, place));
  return { ...way, reason: [`${describe(way)}, because ${because}.`, ...caveats(request, way)].join(" ") };
}
