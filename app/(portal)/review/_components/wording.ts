import type { Ground } from "@/lib/core/review/decisions";
import type { ReasonKind } from "@/lib/core/review/suspect";

/** Each kind of suspicion, with the reason that a reviewer who agrees is likely to give. */
export const KINDS: Record<ReasonKind, { label: string; ground: Ground }> = {
  consensus: { label: "Models disagree with the key", ground: "wrong-key" },
  duplicate: { label: "Duplicate", ground: "duplicate" },
  "identical-options": { label: "Identical options", ground: "unclear" },
  "missing-context": { label: "Missing figure or passage", ground: "missing-context" },
  "ragged-blank": { label: "Ragged blank", ground: "formatting" },
};
