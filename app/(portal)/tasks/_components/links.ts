import type { TaskSummary } from "@/lib/features/tasks/schemas";

export const taskHref = (name: string) => `/tasks/${encodeURIComponent(name)}`;

export const evaluateHref = (task: string) => `/evaluations/new?${new URLSearchParams({ task })}`;

export const supplyHref = (wanted: NonNullable<TaskSummary["wanted"]>) =>
  `/datasets/new?${new URLSearchParams(wanted)}`;

/** Next.js gives a path's parts as they are written in the address. */
export async function nameFrom(params: Promise<{ name: string }>): Promise<string> {
  return decodeURIComponent((await params).name);
}
