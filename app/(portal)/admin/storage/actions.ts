"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const deleteUpload = asAction(api.storage.deleteUpload);
export const deleteModelFiles = asAction(api.storage.deleteModelFiles);
export const deleteTrainingData = asAction(api.datasets.deleteTrainingData);
export const reclaimSpace = asAction(api.storage.reclaim, { refresh: false });
