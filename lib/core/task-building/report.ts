import type { Estimate } from "@/lib/core/stats/intervals";
import { listSome } from "@/lib/core/text/lists";
import { figure, percent } from "@/lib/core/text/numbers";
import { FORMS, type Form } from "./forms";
import type { ShortcutReport } from "./shortcuts";

export const describeInterval = ({ low, high }: Estimate) => `${percent(low)} to ${percent(high)}`;

/** Below this, a shortcut that gains ten points can pass unnoticed. */
const ENOUGH = 100;

/** The report in one sentence. */
export function judgeShortcuts({ questions, chance, shortcuts }: ShortcutReport) {
  const ahead = shortcuts
    .filter(({ low }) => low > chance)
    .map(({ name }) => name.replace(/^./, (first) => first.toLowerCase()));
  if (ahead.length > 0) {
    const text = `Better than chance (${percent(chance)}): ${listSome(ahead)}. A model can gain without knowing the subject.`;
    return { tone: "warning", text } as const;
  }
  const best = `The best scores ${percent(Math.max(0, ...shortcuts.map(({ value }) => value)))}`;
  const text = `No shortcut is clearly better than chance (${percent(chance)}). ${best}`;
  if (questions >= ENOUGH) return { tone: "success", text: `${text}.` } as const;
  return { tone: "neutral", text: `${text}, but so few questions can hide one.` } as const;
}

/** Why a finished build has fewer questions than were asked for, if it has. */
export function explainShortfall({
  form,
  size,
  made,
}: {
  form: Form;
  size: number;
  made: number | null;
}): string | undefined {
  // Questions come in twos and fours.
  if (made === null || made > size - 4) return undefined;
  const [kept, asked] = [made, size].map(figure);
  const fix = FORMS[form].needsModel ? "More documents, or larger models," : "More documents";
  return `Only ${kept} of ${asked} could be made and balanced. ${fix} give more.`;
}
