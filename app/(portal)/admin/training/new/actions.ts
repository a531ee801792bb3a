"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const previewJob = asAction(api.training.preview, { refresh: false });
export const startJob = asAction(api.training.start, { refresh: false });
export const readBoard = asAction(api.boards.get, { refresh: false });
export const checkData = asAction(api.recipes.checkData, { refresh: false });
export const cleanSet = asAction(api.trainingSets.clean, { refresh: false });
export const listData = asAction(api.recipes.data, { refresh: false });
