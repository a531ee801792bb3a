"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const invite = asAction(api.accounts.invite);
export const setRoles = asAction(api.accounts.setRoles);
export const reset = asAction(api.accounts.reset);
export const disable = asAction(api.accounts.disable);
export const enable = asAction(api.accounts.enable);
export const unlock = asAction(api.accounts.unlock);
