"use client";

import { useHydrated } from "./use-hydrated";

/** An ISO time in the reader's own zone, which only the browser knows; until then, in UTC. */
export function Time({ value, dateOnly, seconds }: { value: string; dateOnly?: boolean; seconds?: boolean }) {
  const timeZone = useHydrated() ? undefined : "UTC";
  const timeStyle = dateOnly ? undefined : seconds ? "medium" : "short";
  return (
    <time dateTime={value} title={value} className="whitespace-nowrap" suppressHydrationWarning>
      {new Date(value).toLocaleString("en-GB", { dateStyle: "medium", timeStyle, timeZone })}
    </time>
  );
}
