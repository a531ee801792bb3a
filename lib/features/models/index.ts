import { adopt } from "./adopt-model";

export { findModels } from "./find-models";
export { modelServerUrls, type OpenReplica, openReplicas, requireClearance } from "./open-replicas";
export { refreshProfile } from "./refresh-profile";
export { type Model, readModel } from "./registry";

export const operations = { adopt };
