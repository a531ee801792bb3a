import { db } from "@/db/client";
import type { Actor } from "@/lib/core/access/actor";
import { type Bystander, recordAudit } from "@/lib/platform/audit";
import { type Dataset, requireDatasetRight } from "./access";

export const EXPOSURE_ACTIONS = {
  view: "dataset.view",
  export: "dataset.export",
  send: "dataset.send",
} as const;

/** Notes in the audit log that a dataset's questions left the database: to a page, a file or a server. */
export function recordExposure(
  who: Actor | Bystander,
  dataset: Dataset,
  way: keyof typeof EXPOSURE_ACTIONS,
  details: Record<string, unknown>,
): Promise<void> {
  const object = { id: dataset.id, name: dataset.name };
  return recordAudit(db(), who, { action: EXPOSURE_ACTIONS[way], object, details });
}

/** The one gate before questions are shown or exported: it checks the right and records the exposure. */
export async function revealQuestions(
  actor: Actor,
  dataset: Dataset,
  way: "view" | "export",
  details: Record<string, unknown>,
): Promise<void> {
  await requireDatasetRight(actor, dataset, way === "view" ? "questions" : "export");
  await recordExposure(actor, dataset, way, details);
}
