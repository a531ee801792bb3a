import { Refusal } from "@/lib/core/errors";
import type { NamedStep, ScoringRules } from "@/lib/core/harness/definition";
import { createPipeline } from "./filters";
import { METRIC_KINDS } from "./metrics";
import { unsupported } from "./options";
import { createTextMetric } from "./text-metrics";

/** Keys that may stand beside any metric. Only the first two have an effect. */
const COMMON_OPTIONS = ["aggregation", "higher_is_better", "weight_by_size"];

function checkMetric({ outputType }: ScoringRules, step: NamedStep): void {
  const { name, options } = step;
  const kinds = METRIC_KINDS[outputType];
  const kind = kinds.get(name);
  if (!kind) throw unsupported(`The metric "${name}" with output_type ${outputType}`, kinds.keys());

  const own = kind.aggregation === "proportion" ? "mean" : kind.aggregation;
  const aggregations = name === "brier_score" ? [own, name] : [own];
  const aggregation = String(options.aggregation ?? own);
  if (!aggregations.includes(aggregation)) {
    throw unsupported(`The aggregation "${aggregation}" of the metric ${name}`, aggregations);
  }
  const known = [...COMMON_OPTIONS, ...(kind.options ?? [])];
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown) throw unsupported(`The option "${unknown}" of the metric ${name}`, known);
  if (outputType === "generate_until") createTextMetric(step);
}

function checkFilters({ outputType, filters, repeats }: ScoringRules): void {
  for (const { steps } of filters) {
    createPipeline(steps);
    for (const { name, options } of steps) {
      if (outputType !== "generate_until" && name !== "take_first") {
        throw new Refusal(
          "invalid",
          `The filter "${name}" works on written answers. Remove it, or set output_type to generate_until.`,
        );
      }
      if (name === "take_first_k" && Number(options.k) > repeats) {
        throw new Refusal(
          "invalid",
          `The filter take_first_k needs ${options.k} replies. Set repeats to at least that.`,
        );
      }
    }
  }
}

function checkDistinct(what: string, steps: { name: string }[]): void {
  const twice = steps.find(({ name }, place) => steps.findIndex((other) => other.name === name) < place);
  if (twice)
    throw new Refusal("invalid", `The ${what} "${twice.name}" is listed twice. Remove or rename one.`);
}

/** Refuses, by name, whatever in a task's scoring would otherwise be ignored or fail during a run. */
export function checkScoringRules(rules: ScoringRules): void {
  if (rules.outputType === "loglikelihood_rolling") {
    throw new Refusal(
      "invalid",
      "The output_type loglikelihood_rolling is not supported: servers do not score a whole document in windows from its first token. Use loglikelihood, with a context and a target.",
    );
  }
  for (const metric of rules.metrics) checkMetric(rules, metric);
  checkFilters(rules);
  checkDistinct("metric", rules.metrics);
  checkDistinct("filter pipeline", rules.filters);
}

export function needsJudge(rules: ScoringRules): boolean {
  return rules.metrics.some(({ name }) => name === "judge");
}
