import type { ReactNode } from "react";
import { TONES, type Tone } from "./tone";

/** Not Tremor's, which sets up a tooltip for each one: a leaderboard has hundreds. */
export function Badge({
  tone = "neutral",
  icon,
  children,
}: {
  tone?: Tone;
  icon?: ReactNode;
  children: ReactNode;
}) {
  return (
    <span className={`badge ${TONES[tone]}`}>
      {icon}
      {children}
    </span>
  );
}
