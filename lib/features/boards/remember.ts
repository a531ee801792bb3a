import { sha256 } from "@/lib/core/text/sha256";
import type { EndedRun } from "./read-runs";

const MOST_KEPT = 300;

/** A completed run never changes, so what is worked out from some is shared by every reader of them. */
export function remembered<Runs extends EndedRun[] | EndedRun[][], Result>(
  work: (runs: Runs) => Promise<Result>,
) {
  const kept = new Map<string, Promise<Result>>();
  const nameOf = (entry: EndedRun | EndedRun[]): unknown =>
    Array.isArray(entry) ? entry.map(nameOf) : [entry.id, entry.finishedAt?.getTime()];
  return (runs: Runs): Promise<Result> => {
    const key = sha256(JSON.stringify(runs.map(nameOf)));
    const result = kept.get(key) ?? work(runs);
    result.catch(() => kept.delete(key));
    kept.delete(key);
    kept.set(key, result);
    for (const oldest of kept.keys()) {
      if (kept.size <= MOST_KEPT) break;
      kept.delete(oldest);
    }
    return result;
  };
}
