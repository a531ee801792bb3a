"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

// The job's own stream tells the page.
export const cancelJob = asAction(api.jobs.cancel, { refresh: false });
