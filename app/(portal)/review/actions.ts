"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const rank = asAction(api.review.rank, { refresh: false });
export const decide = asAction(api.review.decide);
export const undo = asAction(api.review.undo);
export const apply = asAction(api.review.apply);
export const decideDraft = asAction(api.taskBuilds.decide);
export const addApproved = asAction(api.taskBuilds.addApproved);
