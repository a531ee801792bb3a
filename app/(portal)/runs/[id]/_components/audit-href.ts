import type { AnswerFilter } from "@/lib/features/answers/schemas";

export function auditHref(runId: number, query: AnswerFilter & { after?: string; before?: string }): string {
  const given = Object.entries(query).filter(([, value]) => value);
  return `/runs/${runId}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}
