"use client";

import { Badge as TremorBadge } from "@tremor/react";
import type { ReactNode } from "react";
import { TONES, type Tone } from "./tone";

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
    <TremorBadge size="xs" className={`font-medium ${TONES[tone]}`}>
      <span className="flex items-center gap-1 [&>svg]:size-3">
        {icon}
        {children}
      </span>
    </TremorBadge>
  );
}
