/** An orange diamond for a base model and a green circle for a fine-tuned one. */
export function ModelKindMark({ kind, labelled }: { kind: "base" | "fine-tuned"; labelled?: boolean }) {
  const label = kind === "base" ? "Base" : "Fine-tuned";
  return (
    <span className="inline-flex shrink-0 items-center gap-1.5" title={label}>
      <svg viewBox="0 0 12 12" className="size-3" role="img" aria-label={label} aria-hidden={labelled}>
        {kind === "base" ? (
          <path d="M6 0l6 6-6 6-6-6z" fill="#e06c00" />
        ) : (
          <circle cx="6" cy="6" r="5" fill="#1a9c55" />
        )}
      </svg>
      {labelled && label}
    </span>
  );
}
