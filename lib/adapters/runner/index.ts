export { isHubName } from "./download-model";
export type { PrepareOptions } from "./model-store";
export { prepareModel } from "./prepare-model";
export { acquireRunner, type RunnerLease, stopRunners } from "./runner-pool";
export { listStoredModels } from "./stored-models";
