import type { ReactNode } from "react";

/** Names and values in two columns. A fact without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="grid grid-cols-[auto_1fr] empty:hidden gap-x-5 gap-y-1.5">
      {Object.entries(facts)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere min-w-0 text-strong">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
