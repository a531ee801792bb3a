"use client";

import { useState } from "react";
import { askClearance } from "@/app/(portal)/servers/actions";
import { ActionButton } from "@/components/ui/action-button";
import type { UnclearedServer } from "@/lib/features/models/schemas";

/** Sits inside the refusal that named these servers, even within a form. */
export function AskForClearance({ uncleared }: { uncleared: UnclearedServer[] }) {
  const [asked, setAsked] = useState<string[]>([]);
  const ids = uncleared.map(({ serverId }) => serverId);

  async function ask() {
    const results = await Promise.all(ids.map((id) => askClearance({ id })));
    const error = results.find((result) => result.error)?.error;
    return error ? { error } : { data: ids };
  }

  if (ids.every((id) => asked.includes(id))) {
    return (
      <p role="status" className="font-medium">
        Clearance requested. Administrators see it on their home page; try again once one has granted it.
      </p>
    );
  }
  return (
    <ActionButton variant="secondary" size="sm" action={ask} onSuccess={setAsked}>
      Ask for clearance
    </ActionButton>
  );
}
