export const ACTIONS = ["change", "retire", "fine"] as const;
export type Action = (typeof ACTIONS)[number];

/** A fixed list, because it goes into the audit log, whose readers may not see the questions. */
export const GROUNDS = {
  "wrong-key": "Wrong key",
  unclear: "Unclear, or not exactly one right answer",
  duplicate: "Duplicate",
  "missing-context": "Missing figure or passage",
  outdated: "Out of date",
  formatting: "Spelling or formatting",
  other: "Another reason",
} as const;
export type Ground = keyof typeof GROUNDS;
