"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const startSynthesis = asAction(api.synthesis.start, { refresh: false });
export const startTrial = asAction(api.synthesis.startTrial, { refresh: false });
export const readSynthesis = asAction(api.synthesis.get);
export const readPairs = asAction(api.synthesis.pairs);
export const cancelSynthesis = asAction(api.synthesis.cancel);
export const resumeSynthesis = asAction(api.synthesis.resume);
export const deleteSynthesis = asAction(api.synthesis.remove, { refresh: false });
// Without a refresh, a reviewed pair keeps its place, and a slip can be undone.
export const reviewPair = asAction(api.synthesis.review, { refresh: false });
