export const DRAFT_STATES = ["waiting", "approved", "rejected", "added"] as const;
export type DraftState = (typeof DRAFT_STATES)[number];

export const DRAFT_LABELS: Record<DraftState, string> = {
  waiting: "To review",
  approved: "Approved",
  rejected: "Rejected",
  added: "In the task",
};
