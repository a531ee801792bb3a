"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const previewEvaluation = asAction(api.evaluations.preview, { refresh: false });
export const startEvaluation = asAction(api.evaluations.start, { refresh: false });
export const cancelEvaluation = asAction(api.evaluations.cancel);
export const resumeEvaluation = asAction(api.evaluations.resume);
export const retryErrors = asAction(api.evaluations.retryErrors);
export const deleteEvaluation = asAction(api.evaluations.delete, { refresh: false });
export const deleteRun = asAction(api.evaluations.deleteRun, { refresh: false });
