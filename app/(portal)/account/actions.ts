"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const changePassword = asAction(api.accounts.changePassword);
export const connectProvider = asAction(api.accounts.connectProvider);
export const createToken = asAction(api.accounts.createToken);
export const revokeToken = asAction(api.accounts.revokeToken);
