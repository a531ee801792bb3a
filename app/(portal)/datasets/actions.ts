"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

export const markDataset = asAction(api.datasets.mark);
export const deleteVersion = asAction(api.datasets.deleteVersion);
export const setRight = asAction(api.datasets.setRight);

// These change nothing that the page shows, or lead away from it.
export const deleteDataset = asAction(api.datasets.delete, { refresh: false });
export const handOver = asAction(api.datasets.handOver, { refresh: false });
export const startPreview = asAction(api.imports.startPreview, { refresh: false });
export const takePreview = asAction(api.imports.takePreview, { refresh: false });
export const startImport = asAction(api.imports.start, { refresh: false });
export const importResult = asAction(api.imports.result, { refresh: false });
