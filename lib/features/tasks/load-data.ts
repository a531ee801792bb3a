import path from "node:path";
import { and, eq, isNotNull, isNull, or } from "drizzle-orm";
import { db } from "@/db/client";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import type { DatasetSource, OpenedSplit, OpenOptions } from "@/lib/adapters/dataset-files";
import { Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import {
  asRepaired,
  type DatasetVersion,
  findVersion,
  latestVersion,
  type SplitSource,
  type StoredData,
  storeVersion,
} from "@/lib/features/datasets";
import { recordAudit } from "@/lib/platform/audit";
import type { Stage } from "@/lib/platform/jobs/job-kind";
import { withLocks } from "@/lib/platform/locks";
import { programPath } from "@/lib/platform/program";
import { carriedData } from "./carried-data";
import { isBundled } from "./catalogue";
import { type DataLocation, hostSource, missingData, neededSplits, storedNameOf } from "./data-location";
import { remembered } from "./remember-rows";
import { rowsHash } from "./rows-hash";

export interface Working {
  signal?: AbortSignal;
  report?(stage: Stage): void;
}

type Target = { name: string; closeHold: boolean; origin: string; appendTo?: DatasetVersion };

async function withSplits<Result>(
  definition: TaskDefinition,
  source: DatasetSource,
  wanted: string[],
  { signal, report, repository }: Working & Pick<OpenOptions, "repository">,
  use: (splits: OpenedSplit[]) => Promise<Result>,
): Promise<Result> {
  const { openDataset } = await import("@/lib/adapters/dataset-files");
  const stage = `Downloading the data of ${definition.name}`;
  const onProgress = ({ done, total }: { done: number; total: number }) =>
    source.kind === "hub" && report?.({ stage, unit: "bytes", done, total });
  const opened = await openDataset(source, { splits: wanted, signal, onProgress, repository });
  try {
    const lone = opened.singleSplit ? opened.splits[0] : undefined;
    const splits = lone ? [{ ...lone, name: definition.scoredSplit }] : opened.splits;
    if (!splits.some(({ name }) => name === definition.scoredSplit)) {
      const problem = `The data of "${definition.name}" has no split named "${definition.scoredSplit}".`;
      throw new Refusal("invalid", `${problem} Check the task's test_split, and the names of the files.`);
    }
    return await use(splits);
  } finally {
    await opened.close();
  }
}

function store(target: Target, splits: SplitSource[], { signal, report }: Working): Promise<StoredData> {
  const { origin, appendTo, ...named } = target;
  const onRows = (done: number) => report?.({ stage: `Storing ${named.name}`, unit: "rows", done });
  return db().transaction(async (tx) => {
    const stored = await storeVersion(tx, {
      dataset: { ...named, ownerId: null },
      origin,
      appendTo,
      splits,
      signal,
      onRows,
    });
    const object = { id: stored.dataset.id, name: named.name };
    await recordAudit(
      tx,
      { kind: "other", name: "MilBench" },
      { action: "dataset.import", object, details: { origin } },
    );
    return stored;
  });
}

/** Files on the host are hashed on every use, and stored only when their rows are new or `ownCopy` is set. */
export function loadHostData(
  definition: TaskDefinition,
  source: DatasetSource,
  closeHold: boolean,
  working: Working,
  { ownCopy = false } = {},
): Promise<StoredData> {
  return withSplits(definition, source, neededSplits(definition), working, async (opened) => {
    const splits = opened.map(remembered);
    const hash = await rowsHash(source, splits, working.signal);
    const isPublic = eq(datasets.closeHold, false);
    const usable = closeHold ? or(isPublic, isNull(datasets.ownerId)) : isPublic;
    const files =
      source.kind === "files" ? Object.values(source.files).flat() : "path" in source ? [source.path] : [];
    const origin = files.map((file) => path.basename(file)).join(", ");
    const name = `${definition.name}-${hash.slice(0, 8)}${closeHold ? "-held" : ""}`;
    return withLocks([`data ${hash}`], async () => {
      const own = ownCopy ? eq(datasets.name, name) : undefined;
      const known = await findVersion(and(eq(datasetVersions.hash, hash), usable, own));
      return known ?? store({ name, closeHold, origin }, splits, working);
    });
  });
}

function download(definition: TaskDefinition, storedName: string, working: Working): Promise<StoredData> {
  const fetchUnlessStored = async () => {
    const earlier = await latestVersion(storedName);
    const { path: name, subset, revision, dataFiles } = definition.dataset;
    if (
      earlier?.dataset.closeHold &&
      (earlier.dataset.ownerId || !earlier.version.origin.startsWith(`${name}@`))
    ) {
      throw new Refusal("conflict", `A close-hold dataset has taken the name "${storedName}". Start again.`);
    }
    const held = earlier?.version.splits.map(({ name }) => name) ?? [];
    if (earlier && neededSplits(definition).every((name) => held.includes(name))) return earlier;
    const carried = !earlier && carriedData(storedName, neededSplits(definition));
    if (carried) {
      const target = { name: storedName, closeHold: false, origin: carried.origin };
      const keep = (splits: OpenedSplit[]) => store(target, splits, working);
      return withSplits(definition, carried.source, neededSplits(definition), working, keep);
    }
    const { resolveRepository } = await import("@/lib/adapters/hub");
    const wish = { kind: "dataset", name, revision: revision ?? undefined } as const;
    const repository = await resolveRepository(wish, working.signal);
    const { sha, restricted } = repository;
    const source: DatasetSource = {
      kind: "hub",
      name,
      subset: subset ?? undefined,
      revision: sha,
      dataFiles: dataFiles ?? undefined,
    };
    const wanted = [...new Set([...held, ...neededSplits(definition)])];
    return withSplits(definition, source, wanted, { ...working, repository }, async (splits) => {
      if (earlier && splits.length === held.length) return earlier;
      const target = { name: storedName, closeHold: restricted, origin: `${name}@${sha}` };
      const repaired = await findVersion(
        and(eq(datasets.name, storedName), isNotNull(datasetVersions.repairOf)),
      );
      if (!repaired) return store(target, splits, working);
      // The Hub's copy of a split that was repaired here must not replace it.
      const added = splits.filter((split) => !held.includes(split.name));
      return store({ ...target, appendTo: earlier?.version }, added, working);
    });
  };
  return withLocks([`data ${storedName}`], fetchUnlessStored, working.signal).catch((error) => {
    if (!(error instanceof Refusal) || !["unavailable", "not_found"].includes(error.code)) throw error;
    const offline = `Without the Hub, upload the files on the task's page, or run \`milbench dataset import PATH --name '${storedName}' --public\`.`;
    throw new Refusal(error.code, `${error.message} ${offline}`, { cause: error });
  });
}

/** Gives the task's rows as a stored dataset version, fetching or importing them if need be. */
export async function loadData(
  definition: TaskDefinition,
  location: DataLocation,
  working: Working = {},
): Promise<StoredData> {
  if (location.kind === "hub") return download(definition, location.storedName, working);
  if (location.kind === "host") return loadHostData(definition, location.source, location.closeHold, working);
  if (location.kind === "bundled" && !isBundled(definition.dataset))
    return download(definition, storedNameOf(definition.dataset), working);
  const bundled = location.kind === "bundled" && hostSource(definition.dataset, programPath("tasks"));
  if (bundled) return asRepaired(await loadHostData(definition, bundled, false, working));
  const stored =
    location.kind === "stored" && (await findVersion(eq(datasetVersions.id, location.versionId)));
  if (!stored) throw missingData(definition);
  return stored;
}
