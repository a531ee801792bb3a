import { clear, withdrawClearance } from "./clearance";
import * as hostKeys from "./host-keys";
import * as lists from "./list-clusters";
import * as registration from "./register-cluster";
import { test } from "./test-connection";

export { LinkFailure } from "@/lib/platform/ssh";
export { cancelClusterJob, clusterJobStatus, submitClusterJob, unblockClusterJob } from "./cluster-jobs";
export { openCluster } from "./open-cluster";
export { type Cluster, clusterFolder, readCluster } from "./registry";

export const operations = { ...lists, ...registration, ...hostKeys, test, clear, withdrawClearance };
