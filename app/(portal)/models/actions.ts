"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const addModel = asAction(api.models.add);
export const addBuiltInModel = asAction(api.models.addBuiltIn);
export const updateModel = asAction(api.models.update);
export const restoreModel = asAction(api.models.restore);
export const declareLineage = asAction(api.lineage.declare);
export const probeModel = asAction(api.models.probe);
export const addReplica = asAction(api.models.addReplica);
export const removeReplica = asAction(api.models.removeReplica);

// Each of these leads to another page, so the one that it leaves is not rendered again.
export const removeModel = asAction(api.models.remove, { refresh: false });
export const adoptModel = asAction(api.models.adopt, { refresh: false });
