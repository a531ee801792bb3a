"use client";

import { useEffect, useEffectEvent } from "react";
import { listModels } from "@/app/(portal)/chat/actions";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { Checklist } from "@/components/ui/checklist";
import { useAction } from "@/components/ui/use-action";

const STATES = {
  running: <Badge tone="success">Running</Badge>,
  on_demand: <Badge>Loads when asked</Badge>,
  away: <Badge tone="danger">Not answering</Badge>,
};

interface ModelPickerProps {
  chosen: string[];
  onChange: (chosen: string[]) => void;
  except?: (string | null)[];
}

/** Asks the servers after the page has loaded, since one that is off takes a moment to say so. */
export function ModelPicker({ except = [], ...choice }: ModelPickerProps) {
  const { run, data, error } = useAction(() => listModels(undefined));
  const load = useEffectEvent(run);
  useEffect(() => load(), []);
  if (error) return <Callout tone="danger">{error.message}</Callout>;
  if (!data) return <p className="py-6 text-muted">Asking which models are running…</p>;
  const options = data
    .filter(({ id }) => !except.includes(id))
    .map(({ id, name, state }) => ({ value: id, label: name, aside: STATES[state] }));
  if (options.length === 0) {
    return (
      <Callout tone="neutral">There is no model to choose. An administrator can add one for you.</Callout>
    );
  }
  return <Checklist label="Models" name="modelIds" options={options} {...choice} />;
}
