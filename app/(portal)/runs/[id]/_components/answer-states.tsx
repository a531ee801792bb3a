import { Check, CircleHelp, Gauge, Ruler, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "@/components/ui/tone";
import type { AnswerState } from "@/lib/core/scoring/summary";

export const STATE_LOOKS: Record<AnswerState, { label: string; tone: Tone; icon: ReactNode }> = {
  correct: { label: "Correct", tone: "success", icon: <Check /> },
  wrong: { label: "Wrong", tone: "danger", icon: <X /> },
  no_answer: { label: "No valid answer", tone: "warning", icon: <CircleHelp /> },
  scored: { label: "Scored", tone: "info", icon: <Gauge /> },
  too_long: { label: "Too long", tone: "warning", icon: <Ruler /> },
  error: { label: "Error", tone: "warning", icon: <TriangleAlert /> },
};
