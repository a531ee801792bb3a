"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const addServer = asAction(api.servers.add);
export const updateServer = asAction(api.servers.update);
export const removeServer = asAction(api.servers.remove);
export const offeredModels = asAction(api.servers.offered);
export const proposeServer = asAction(api.servers.propose);
export const approveServer = asAction(api.servers.approve);
export const declineRequest = asAction(api.servers.decline);
export const askClearance = asAction(api.servers.askClearance);
export const clearServer = asAction(api.servers.clear);
export const withdrawClearance = asAction(api.servers.withdrawClearance);
