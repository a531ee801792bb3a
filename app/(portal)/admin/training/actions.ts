"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const cancelJob = asAction(api.training.cancel);
export const resumeJob = asAction(api.training.resume);
export const evaluateJob = asAction(api.training.evaluate);
export const deleteJob = asAction(api.training.delete, { refresh: false });
export const serveModel = asAction(api.serving.start, { refresh: false });
