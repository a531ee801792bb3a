export const METHODS = ["top5", "loglikelihood", "generate"] as const;

export type Method = (typeof METHODS)[number];

export const METHOD_LABELS: Record<Method, string> = {
  top5: "Top-five rule",
  loglikelihood: "Log-likelihood",
  generate: "Generate and extract",
};

export const METHOD_DESCRIPTIONS: Record<Method, string> = {
  top5: "Of the model's five most probable first tokens, the best one that is a valid label is its answer.",
  loglikelihood: "The choice whose whole text the model finds most probable is its answer.",
  generate: "The model writes a reply, its reasoning is set aside, and the answer it states is read.",
};
