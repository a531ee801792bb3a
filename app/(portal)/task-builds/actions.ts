"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const reserve = asAction(api.corpora.reserve);
export const unreserve = asAction(api.corpora.unreserve);
export const cancelBuild = asAction(api.taskBuilds.cancel);
export const resumeBuild = asAction(api.taskBuilds.resume);

// These lead away from the page.
export const startBuilds = asAction(api.taskBuilds.start, { refresh: false });
export const deleteBuild = asAction(api.taskBuilds.remove, { refresh: false });
