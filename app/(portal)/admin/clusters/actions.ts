"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const addCluster = asAction(api.clusters.add, { refresh: false });
export const updateCluster = asAction(api.clusters.update, { refresh: false });
export const removeCluster = asAction(api.clusters.remove, { refresh: false });
export const scanHost = asAction(api.clusters.scan, { refresh: false });
export const confirmHost = asAction(api.clusters.confirm);
export const testCluster = asAction(api.clusters.test);
export const clearCluster = asAction(api.clusters.clear);
export const withdrawClearance = asAction(api.clusters.withdrawClearance);
