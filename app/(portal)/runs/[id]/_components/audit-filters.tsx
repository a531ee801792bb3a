"use client";

import { Search } from "lucide-react";
import Form from "next/form";
import { useEffect, useRef } from "react";
import { Button } from "@/components/ui/button";
import { LinkTabs } from "@/components/ui/tabs";
import { ANSWER_STATES } from "@/lib/core/scoring/summary";
import { figure } from "@/lib/core/text/numbers";
import type { AnswerFilter } from "@/lib/features/answers/schemas";
import type { RunDetail } from "@/lib/features/evaluations/schemas";
import { STATE_LOOKS } from "./answer-states";
import { auditHref } from "./audit-href";

export function AuditFilters({
  run,
  filter,
  subjects,
}: {
  run: RunDetail;
  filter: AnswerFilter;
  subjects: string[];
}) {
  const form = useRef<HTMLFormElement>(null);
  // The fields follow the address, as after Back, and a new key would cost them the focus.
  useEffect(() => {
    for (const field of form.current?.querySelectorAll<HTMLInputElement>(".control") ?? []) {
      field.value = (field.name === "subject" ? filter.subject : filter.text) ?? "";
    }
  }, [filter.subject, filter.text]);

  // The counts are of the whole run, and leave rotations out.
  const counts = run.rotated ? undefined : run.summary?.counts;
  const counted = !filter.subject && !filter.text;
  const tabs = ANSWER_STATES.filter((state) => counts?.[state] !== 0 || state === filter.state).map(
    (state) => ({
      label: (
        <>
          {STATE_LOOKS[state].label}
          {counts && counted && (
            <span className="rounded-full bg-subtle px-1.5 text-muted text-xs tabular-nums">
              {figure(counts[state])}
            </span>
          )}
        </>
      ),
      href: auditHref(run.id, { ...filter, state }),
      current: state === filter.state,
    }),
  );

  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3 print:hidden">
      <LinkTabs
        label="State"
        tabs={[
          { label: "All", href: auditHref(run.id, { ...filter, state: undefined }), current: !filter.state },
          ...tabs,
        ]}
      />
      <Form ref={form} action={`/runs/${run.id}`} scroll={false} prefetch={false} className="flex gap-2">
        {filter.state && <input type="hidden" name="state" value={filter.state} />}
        {subjects.length > 0 && (
          <select
            name="subject"
            aria-label="Subject"
            defaultValue={filter.subject}
            className="control w-48"
            onChange={({ target }) => target.form?.requestSubmit()}
          >
            <option value="">All subjects</option>
            {subjects.toSorted().map((subject) => (
              <option key={subject} value={subject}>
                {subject.replaceAll("_", " ")}
              </option>
            ))}
          </select>
        )}
        <input
          type="search"
          name="text"
          aria-label="Text in the question"
          placeholder="Text in the question"
          maxLength={500}
          defaultValue={filter.text}
          className="control w-52"
        />
        <Button type="submit" variant="secondary" icon={<Search />}>
          Search
        </Button>
      </Form>
    </div>
  );
}
