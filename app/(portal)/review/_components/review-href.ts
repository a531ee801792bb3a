import type { QueueRequest } from "@/lib/features/review/schemas";

export function reviewHref(task: string, query: Partial<Omit<QueueRequest, "name">> = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, String(value)]],
  );
  return `/review/${encodeURIComponent(task)}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

export const draftsHref = (build: string) => `${reviewHref(build)}/drafts`;
