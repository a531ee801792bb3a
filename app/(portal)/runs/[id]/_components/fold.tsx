import type { ReactNode } from "react";

export function Fold({ label, children }: { label: string; children: ReactNode }) {
  return (
    <details>
      <summary className="w-fit py-1 font-medium text-brand text-xs">{label}</summary>
      <div className="mt-1.5">{children}</div>
    </details>
  );
}
