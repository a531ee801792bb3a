import { TriangleAlert } from "lucide-react";

/** The plain words with which a board, a report or a comparison opens. */
export function Headline({ text, warnings = [] }: { text: string; warnings?: string[] }) {
  return (
    <section
      aria-label="Summary"
      className="space-y-2 rounded-lg border-brand border-l-4 bg-brand-soft px-5 py-4"
    >
      <p className="wrap-anywhere font-medium text-base text-strong">{text}</p>
      {warnings.map((warning) => (
        <p key={warning} className="wrap-anywhere flex gap-2">
          <TriangleAlert className="mt-0.5 text-warn" />
          {warning}
        </p>
      ))}
    </section>
  );
}
