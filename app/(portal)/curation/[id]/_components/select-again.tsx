"use client";

import { useRouter } from "next/navigation";
import { useDeferredValue, useMemo, useState } from "react";
import { readSelection, SelectionFields } from "@/app/(portal)/curation/_components/selection-fields";
import { startCuration } from "@/app/(portal)/curation/actions";
import { Card } from "@/components/ui/card";
import { Form, SubmitButton } from "@/components/ui/form";
import { PlainTable } from "@/components/ui/plain-table";
import { sum } from "@/lib/core/collections";
import { compareChoices } from "@/lib/core/curation/selection";
import { figure } from "@/lib/core/text/numbers";
import { type Curation, describeChoice, type Report } from "@/lib/features/curation/schemas";

/** Shows how far each rule is from the true mix at the size typed, and makes another selection. */
export function SelectAgain({ curation, report }: { curation: Curation; report: Report }) {
  const router = useRouter();
  const { source, recipe, embeddings } = curation;
  const available = sum(report.topics.flatMap(({ records }) => records));
  const [typed, setTyped] = useState(recipe.size);
  const size = useDeferredValue(Math.max(1, Math.min(available, Math.floor(typed))));
  const choices = useMemo(
    () =>
      compareChoices(
        report.topics.map(({ records }) => records),
        size,
      ),
    [report, size],
  );
  const { shown: _, topicColumn: __, ...same } = recipe;
  const start = (form: FormData) =>
    startCuration({
      ...same,
      ...readSelection(form),
      dataset: source.id,
      version: source.version,
      name: String(form.get("name")),
      embeddings: embeddings.serverId
        ? { serverId: embeddings.serverId, model: embeddings.model }
        : undefined,
    });
  return (
    <Card
      flush
      title="Other selections"
      description="The distance is the share of a selection that would have to change topic to match the source."
    >
      <PlainTable
        label="Distance from the true mix"
        head={[`Taking ${figure(size)}`, "Distance from the true mix"]}
        rows={choices.map((choice) => ({
          key: describeChoice(choice),
          cells: [describeChoice(choice), choice.distance.toFixed(3)],
        }))}
      />
      <Form
        action={start}
        onChange={(form) => setTyped(readSelection(form).size)}
        onSuccess={({ id }) => router.push(`/curation/${id}`)}
        className="space-y-4 border-t p-5"
      >
        <SelectionFields initial={recipe} available={available} hasLabels={report.labels !== null} />
        <SubmitButton variant="secondary">Select again</SubmitButton>
      </Form>
    </Card>
  );
}
