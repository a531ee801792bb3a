"use client";

import { reserve, unreserve } from "@/app/(portal)/task-builds/actions";
import { ActionButton } from "@/components/ui/action-button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import type { ReservableCorpus } from "@/lib/features/corpus/schemas";

const look = { variant: "secondary", size: "sm" } as const;

export function ReserveTenth({ corpus: { id, ready, reserved } }: { corpus: ReservableCorpus }) {
  if (reserved >= ready / 10) return null;
  return (
    <ActionButton {...look} action={() => reserve({ id })}>
      Reserve a tenth
    </ActionButton>
  );
}

export function Reserve({ id, document }: { id: string; document: number }) {
  return (
    <ActionButton {...look} action={() => reserve({ id, documents: [document] })}>
      Reserve
    </ActionButton>
  );
}

export function Unreserve({ id, document }: { id: string; document: number }) {
  return (
    <ConfirmButton
      {...look}
      title="Let training sets use this document?"
      description="This holds in every corpus. A model that is trained on it has seen the source of any task built from it."
      confirmLabel="End the reservation"
      action={() => unreserve({ id, documents: [document] })}
    >
      Give back
    </ConfirmButton>
  );
}
