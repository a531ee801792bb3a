import { Check } from "lucide-react";
import { figure } from "@/lib/core/text/numbers";

const SHOWN_CHARACTERS = 4000;

function textOf(value: unknown): string {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const more = text.length - SHOWN_CHARACTERS;
  return more > 0 ? `${text.slice(0, SHOWN_CHARACTERS)}… (${figure(more)} more characters)` : text;
}

function Columns({ row }: { row: Record<string, unknown> }) {
  return (
    <dl className="grid grid-cols-[fit-content(12rem)_1fr] gap-x-5 gap-y-1">
      {Object.entries(row).map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="wrap-anywhere text-muted">{name}</dt>
          <dd className="wrap-anywhere min-w-0 whitespace-pre-wrap text-strong">{textOf(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

function Question({ row: { question, choices, answer, ...others } }: { row: Record<string, unknown> }) {
  const options = (Array.isArray(choices) ? choices : []).map((text, place) => ({
    label: String.fromCharCode(65 + place),
    text: textOf(text),
    right: place === answer,
  }));
  const tags = Object.entries(others).filter(([, value]) => value !== "" && value !== null);
  return (
    <div className="wrap-anywhere space-y-1.5 whitespace-pre-wrap">
      <p className="font-medium text-strong">{textOf(question)}</p>
      <ul className="space-y-0.5">
        {options.map(({ label, text, right }) => (
          <li key={label} className={`flex gap-2 ${right ? "font-medium text-good" : ""}`}>
            {`${label}. ${text}`}
            {right && <Check role="img" aria-label="The right answer" className="mt-0.5" />}
          </li>
        ))}
      </ul>
      {tags.length > 0 && (
        <p className="text-muted text-xs">
          {tags.map(([name, value]) => `${name}: ${textOf(value)}`).join(" · ")}
        </p>
      )}
    </div>
  );
}

interface RowListProps {
  label: string;
  /** JSON text, with the place of the first in its split. */
  rows: string[];
  from?: number;
  asQuestions: boolean;
}

export function RowList({ label, rows, from = 0, asQuestions }: RowListProps) {
  const View = asQuestions ? Question : Columns;
  const numbered = rows.map((row, place) => ({ number: from + place + 1, row: JSON.parse(row) }));
  return (
    <ol aria-label={label} className="divide-y">
      {numbered.map(({ number, row }) => (
        <li key={number} className="flex gap-4 px-5 py-4">
          <span className="min-w-5 text-right text-muted tabular-nums">{figure(number)}</span>
          <div className="min-w-0 grow">
            <View row={row} />
          </div>
        </li>
      ))}
    </ol>
  );
}
