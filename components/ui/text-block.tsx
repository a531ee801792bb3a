import type { ReactNode } from "react";

/** A prompt, reply or file, with its spaces and line breaks as they are. */
export function TextBlock({ children, className = "" }: { children: ReactNode; className?: string }) {
  return (
    <pre
      className={`wrap-anywhere whitespace-pre-wrap rounded-lg bg-page p-3.5 font-mono text-[13px] text-strong leading-relaxed ring-1 ring-line ring-inset ${className}`}
    >
      {children}
    </pre>
  );
}
