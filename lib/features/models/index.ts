import { add, addBuiltIn } from "./add-model";
import { adopt } from "./adopt-model";
import * as changes from "./change-model";
import * as replicas from "./change-replicas";
import * as lists from "./list-models";
import { list, offered } from "./list-servers";
import * as registration from "./register-server";
import * as requests from "./server-requests";

export {
  adoptClusterModel,
  closeClusterServer,
  extendClusterServer,
  openClusterServer,
  probeClusterServer,
} from "./cluster-servers";
export { findAnyModels, findModels } from "./find-models";
export { type ModelTurn, withModelTurn } from "./model-turn";
export { modelServerUrls, type OpenReplica, openReplicas, requireClearance } from "./open-replicas";
export { prepareModelJob } from "./prepare-job";
export { refreshProfile } from "./refresh-profile";
export { endpointOf, type Model, type Replica, readModel, readReplicas, readServer } from "./registry";
export { addUnservedModel } from "./store-model";
export { identifyReplicas, noteWeights, queueResource, turnNames, type Weights } from "./weights";

export const operations = { ...lists, adopt, add, addBuiltIn, ...changes, ...replicas };
export const serverOperations = { list, offered, ...registration, ...requests };
