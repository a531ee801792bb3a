"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const saveSignIn = asAction(api.accounts.saveSignIn);
export const saveProvider = asAction(api.accounts.saveProvider);
export const removeProvider = asAction(api.accounts.removeProvider);
export const saveMarkings = asAction(api.settings.saveMarkings);
export const saveDocumentSites = asAction(api.settings.saveDocumentSites);
