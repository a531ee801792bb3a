"use client";

import { useId } from "react";
import { Callout } from "@/components/ui/callout";
import { useHydrated } from "@/components/ui/use-hydrated";

interface YamlFieldProps {
  value: string;
  onChange: (value: string) => void;
  problem?: { message: string; line?: number };
}

const LINE = "whitespace-pre-wrap break-words pr-3 pl-12 font-mono text-[13px] leading-6";

/** A text area over an unseen copy of its text, which gives it its height, its line numbers and the faulty line's mark. */
export function YamlField({ value, onChange, problem }: YamlFieldProps) {
  const problemId = useId();
  const hydrated = useHydrated();
  return (
    <div className="min-w-0 space-y-2">
      <div className="relative min-h-96 rounded-lg bg-surface py-3 ring-1 ring-control/60">
        <div aria-hidden>
          {value.split("\n").map((text, place) => (
            <div
              // biome-ignore lint/suspicious/noArrayIndexKey: a line is its number
              key={place}
              data-faulty={place + 1 === problem?.line || undefined}
              className={`group relative min-h-6 data-faulty:bg-bad-soft data-faulty:shadow-[inset_3px_0_var(--color-bad)] ${LINE}`}
            >
              <span className="absolute left-0 w-9 text-right text-muted group-data-faulty:font-bold group-data-faulty:text-bad">
                {place + 1}
              </span>
              <span className="invisible">{text}</span>
            </div>
          ))}
        </div>
        <textarea
          aria-label="Task file"
          aria-invalid={problem ? true : undefined}
          aria-describedby={problem && problemId}
          spellCheck={false}
          autoCapitalize="off"
          readOnly={!hydrated}
          value={value}
          onChange={(event) => onChange(event.target.value)}
          className={`absolute inset-0 size-full resize-none overflow-hidden rounded-lg bg-transparent py-3 text-strong ${LINE}`}
        />
      </div>
      {problem && (
        <div id={problemId} className="sticky bottom-8">
          <Callout tone="danger" title={problem.line && `Line ${problem.line}`}>
            {problem.message.replace(/^Task file, line \d+: /, "")}
          </Callout>
        </div>
      )}
    </div>
  );
}
