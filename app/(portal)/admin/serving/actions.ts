"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const startServing = asAction(api.serving.start, { refresh: false });
export const stopServing = asAction(api.serving.stop);
export const removeServing = asAction(api.serving.remove, { refresh: false });
export const readLog = asAction(api.serving.log, { refresh: false });
