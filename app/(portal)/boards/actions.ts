"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const createBoard = asAction(api.boards.create);
export const updateBoard = asAction(api.boards.update);
export const runMissing = asAction(api.boards.runMissing, { refresh: false });
// Its page is gone, and rendering it again would flash "not found".
export const removeBoard = asAction(api.boards.remove, { refresh: false });
