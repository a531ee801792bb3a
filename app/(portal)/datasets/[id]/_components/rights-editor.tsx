"use client";

import { useRouter } from "next/navigation";
import { useOptimistic, useState } from "react";
import { handOver, setRight } from "@/app/(portal)/datasets/actions";
import { Callout } from "@/components/ui/callout";
import { type Column, DataTable } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog";
import { SelectField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { useAction } from "@/components/ui/use-action";
import { useHydrated } from "@/components/ui/use-hydrated";
import { DATASET_RIGHTS, type DatasetRights } from "@/lib/features/datasets/schemas";

type Right = (typeof DATASET_RIGHTS)[number];
type Person = Omit<DatasetRights["holders"][number], "rights">;

const HEADINGS: Record<Right, string> = {
  scores: "See scores",
  questions: "See questions",
  export: "Export",
};
const PEOPLE_SHOWN = 25;

function RightBox({ id, person, right, held }: { id: string; person: Person; right: Right; held: boolean }) {
  const [shown, show] = useOptimistic(held);
  const { run, error } = useAction((granted: boolean) => {
    show(granted);
    return setRight({ id, email: person.email, right, granted });
  });
  return (
    <>
      <input
        type="checkbox"
        className="size-4 align-middle"
        aria-label={`${HEADINGS[right]}: ${person.email}`}
        checked={shown}
        disabled={!useHydrated()}
        onChange={(event) => run(event.target.checked)}
      />
      {error && <Callout tone="danger">{error.message}</Callout>}
    </>
  );
}

export function RightsEditor({ id, rights: { holders, people } }: { id: string; rights: DatasetRights }) {
  const [search, setSearch] = useState("");
  // Those who held a right when the page opened come first, and nobody moves while boxes are ticked.
  const [first] = useState<Person[]>(holders);
  const matching = [...first, ...people.filter((person) => !first.some(({ id }) => id === person.id))].filter(
    ({ name, email }) => `${name} ${email}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const shown = matching.slice(0, first.length + PEOPLE_SHOWN);
  const columns: Column<Person>[] = [
    {
      id: "person",
      header: "Person",
      className: "wrap-anywhere",
      cell: ({ name, email }) => (
        <>
          <span className="font-medium text-strong">{name}</span>
          {name !== email && <p className="text-muted text-xs">{email}</p>}
        </>
      ),
    },
    ...DATASET_RIGHTS.map((right) => ({
      id: right,
      header: HEADINGS[right],
      cell(person: Person) {
        const held = holders.some(({ id, rights }) => id === person.id && rights.includes(right));
        const possible = people.some(({ id, possible }) => id === person.id && possible.includes(right));
        return held || possible ? (
          <RightBox {...{ id, person, right, held }} />
        ) : (
          <span className="text-muted text-xs">Evaluators only</span>
        );
      },
    })),
  ];
  return (
    <>
      <TextField
        className="max-w-sm px-5 py-4"
        type="search"
        label="Find a person"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <DataTable
        label="Rights"
        columns={columns}
        rows={shown}
        rowKey={(person) => person.id}
        empty={<p className="px-5 pb-4 text-muted">Nobody found. An administrator invites people.</p>}
      />
      {matching.length > shown.length && (
        <p className="border-t px-5 py-3 text-muted">{`Search to find the other ${matching.length - shown.length}.`}</p>
      )}
    </>
  );
}

export function HandOver({ id, people }: { id: string; people: DatasetRights["people"] }) {
  const router = useRouter();
  return (
    <DialogButton
      variant="secondary"
      label="Hand over"
      title="Hand the dataset to another evaluator?"
      description="They get every right, and its task. You keep none unless they grant it."
    >
      {() => (
        <Form
          action={(form) => handOver({ id, email: String(form.get("email")) })}
          onSuccess={() => router.push(`/datasets/${id}`)}
        >
          <SelectField name="email" label="New owner">
            <option value="">Choose an evaluator</option>
            {people
              .filter(({ possible }) => possible.includes("questions"))
              .map(({ name, email }) => (
                <option key={email} value={email}>
                  {name === email ? email : `${name} (${email})`}
                </option>
              ))}
          </SelectField>
          <SubmitButton variant="danger">Hand it over</SubmitButton>
        </Form>
      )}
    </DialogButton>
  );
}
