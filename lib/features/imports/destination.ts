import { type Database, db } from "@/db/client";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { isOwner, latestVersion, type StoredData } from "@/lib/features/datasets";
import type { ImportRequest } from "./schemas";

const aboutName = { details: { field: "name" } };

/** The version that an import follows, if any. Only a dataset's owner adds to it, and only by asking to. */
export async function earlierVersion(
  actor: Actor,
  { name, existing }: ImportRequest,
  on: Database = db(),
): Promise<StoredData | undefined> {
  const earlier = await latestVersion(name, on);
  if (!earlier && existing === "append") {
    throw new Refusal(
      "not_found",
      `There is no dataset named "${name}" to append to. Check the name.`,
      aboutName,
    );
  }
  if (!earlier) return undefined;
  if (!(await isOwner(actor, earlier.dataset.id, on))) {
    throw new Refusal(
      "forbidden",
      `The dataset "${name}" belongs to someone else. Choose another name.`,
      aboutName,
    );
  }
  if (existing) return earlier;
  const fix =
    "Choose another name, or add to it (--append), or replace its rows in a new version (--replace).";
  throw new Refusal("conflict", `A dataset named "${name}" exists. ${fix}`, aboutName);
}
