"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const readCorpus = asAction(api.corpora.read);
export const cancelReading = asAction(api.corpora.cancel);
export const decide = asAction(api.corpora.decide);

// These change nothing that the page shows, or lead away from it.
export const createCorpus = asAction(api.corpora.create, { refresh: false });
export const deleteCorpus = asAction(api.corpora.remove, { refresh: false });
export const offerFiles = asAction(api.corpora.offer, { refresh: false });
