"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const buildSet = asAction(api.trainingSets.build, { refresh: false });
export const cancelBuild = asAction(api.trainingSets.cancel, { refresh: false });
export const deleteSet = asAction(api.trainingSets.delete, { refresh: false });
export const importData = asAction(api.trainingSets.importData, { refresh: false });
