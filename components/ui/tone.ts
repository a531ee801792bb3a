export const TONES = {
  neutral: "bg-subtle text-body ring-line",
  info: "bg-brand-soft text-brand-strong ring-brand/25",
  success: "bg-good-soft text-good ring-good/25",
  warning: "bg-warn-soft text-warn ring-warn/25",
  danger: "bg-bad-soft text-bad ring-bad/25",
};

export type Tone = keyof typeof TONES;
