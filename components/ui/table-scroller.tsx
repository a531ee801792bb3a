import type { ReactNode } from "react";

/** A wide table scrolls by itself, so that the page does not. */
export function TableScroller({ label, children }: { label: string; children: ReactNode }) {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className="relative isolate overflow-x-auto rounded-lg print:overflow-visible"
    >
      {children}
    </section>
  );
}
