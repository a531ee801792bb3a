"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const startCuration = asAction(api.curation.start, { refresh: false });
export const cancelCuration = asAction(api.curation.cancel, { refresh: false });
export const deleteCuration = asAction(api.curation.delete, { refresh: false });
