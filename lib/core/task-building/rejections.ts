import { REASONS, type Reason } from "@/lib/core/synthesis/outcomes";

const OWN_LABELS: Partial<Record<Reason, string>> = {
  format: "The reply was not in the form asked for",
  unrelated: "It lost the source's terms",
  repeats: "It copies its source, or repeats an option",
};

export const rejectionLabel = (reason: Reason) => OWN_LABELS[reason] ?? REASONS[reason].label;
