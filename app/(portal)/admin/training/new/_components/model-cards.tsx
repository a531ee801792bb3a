"use client";

import { readBoard } from "@/app/(portal)/admin/training/new/actions";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { SelectField, TextField } from "@/components/ui/field";
import { listSome } from "@/lib/core/text/lists";
import type { ClusterChoice } from "@/lib/features/clusters/schemas";
import { bindFields, namedOptions, optionsOf, type Part } from "./bind-fields";
import { type Choices, type Draft, sizeFromName } from "./draft";
import { useAnswer } from "./use-answer";

const SOURCES = { hub: "Hugging Face Hub", path: "A folder on the cluster", trained: "A model trained here" };

type CardProps = Part<Draft> & { choices: Choices; cluster: ClusterChoice };

export function BaseCard({ values: draft, onChange, review, choices, cluster }: CardProps) {
  const { base } = draft;
  const field = bindFields("recipe.base.", {
    ...{ values: base, review },
    onChange: (change) => onChange({ base: { ...base, ...change } }),
  });
  const size = sizeFromName(draft);
  const offline = !cluster.limits.reachesHub && "This cluster is offline, so the model must be in its cache.";
  return (
    <Card title="Base model">
      <div className="grid gap-4 sm:grid-cols-4">
        <SelectField label="Base model from" {...field("type")}>
          {optionsOf(SOURCES)}
        </SelectField>
        {base.type === "hub" && (
          <TextField label="Hub name" className="sm:col-span-2" {...field("name", offline)} />
        )}
        {base.type === "path" && (
          <TextField
            label="Folder"
            className="sm:col-span-2"
            {...field("path", "It holds config.json and the weights.")}
          />
        )}
        {base.type === "trained" && (
          <SelectField
            label="Trained model"
            className="sm:col-span-2"
            {...field("modelId", "Those whose weights are on this cluster.")}
          >
            <option value="">Choose…</option>
            {namedOptions(choices.trained.filter(({ clusterId }) => clusterId === cluster.id))}
          </SelectField>
        )}
        <TextField
          label="Size (billions)"
          placeholder={size?.toString()}
          {...field("billions", "For the memory estimate.")}
        />
      </div>
    </Card>
  );
}

export function EvaluationCard({ choices, cluster, ...part }: CardProps) {
  const { board, base } = part.values;
  const field = bindFields("", part);
  const { data: standings } = useAnswer(readBoard, board && !cluster.cleared ? { id: board } : undefined);
  const refused = standings?.tasks.filter(({ closeHold }) => closeHold).map(({ name }) => name) ?? [];
  return (
    <Card title="Evaluation">
      <div className="space-y-4">
        <div className="grid gap-4 sm:grid-cols-2">
          <SelectField
            label="Board"
            {...field("board", "The new model and its parent are evaluated on its tasks.")}
          >
            <option value="">None</option>
            {namedOptions(choices.boards)}
          </SelectField>
          {base.type !== "trained" && (
            <SelectField
              label="Parent model"
              {...field("parent", "A registered model that has the base model's weights.")}
            >
              <option value="">Serve the base model on the cluster</option>
              {namedOptions(choices.models)}
            </SelectField>
          )}
        </div>
        {refused.length > 0 && (
          <Callout tone="warning" title={`${cluster.name} is not cleared for close-hold tasks`}>
            The new model will get no score on {listSome(refused, 10)}. An administrator can clear the
            cluster.
          </Callout>
        )}
      </div>
    </Card>
  );
}
