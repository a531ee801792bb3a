"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

// None of these changes the page that calls it.
export const previewTask = asAction(api.tasks.preview, { refresh: false });
export const previewDraft = asAction(api.tasks.previewDraft, { refresh: false });
export const createTask = asAction(api.tasks.create, { refresh: false });
export const updateTask = asAction(api.tasks.update, { refresh: false });
export const deleteTask = asAction(api.tasks.delete, { refresh: false });
export const downloadData = asAction(api.tasks.download, { refresh: false });
