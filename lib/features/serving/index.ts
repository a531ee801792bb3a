import { sh } from "@/lib/core/slurm/shell";
import type { Cluster } from "@/lib/features/clusters";
import { get, list } from "./list-servings";
import { weights } from "./list-weights";
import { log } from "./serving-files";
import { start } from "./start-serving";
import { remove, stop } from "./stop-serving";
import { watch } from "./watch-serving";

export { findServing } from "./records";
export { startServing } from "./start-serving";
export { stopServing } from "./stop-serving";

export const loadServeJob = async () => (await import("./serve-job")).serveJob;

/** The cluster's command as it applies to these weights, for a model's card. */
export const servingCommand = ({ settings }: Cluster, weights: string) =>
  `${sh`MILBENCH_WEIGHTS=${weights}`}\n${settings.serveCommand}`;

export const operations = { list, get, watch, weights, start, stop, remove, log };
