"use client";

import { Trash2 } from "lucide-react";
import Link from "next/link";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { CheckboxField, SelectField, TextAreaField, TextField } from "@/components/ui/field";
import { METHOD_LABELS, STAGE_LABELS, type StageData } from "@/lib/core/recipes/recipe";
import { counted } from "@/lib/core/text/numbers";
import { DATA_KINDS, type DataChoice } from "@/lib/features/recipes/schemas";
import { bindFields, optionsOf, type Part } from "./bind-fields";
import { DataCheck } from "./data-check";
import { keyOf, type StageDraft } from "./draft";

const TEMPLATES = { model: "The model's own", plain: "Plain, for a base model" };

interface StageCardProps extends Part<StageDraft> {
  index: number;
  choices: DataChoice[];
  round: number;
  onCleaned: (data: StageData) => void;
  onRemove?: () => void;
}

export function StageCard({ index, choices, round, onCleaned, onRemove, ...part }: StageCardProps) {
  const { values: stage, onChange, review } = part;
  const field = bindFields(`recipe.stages.${index}.`, part);
  const fitFor = (kind: StageDraft["kind"]) =>
    choices.filter((choice) => DATA_KINDS[kind].includes(choice.kind));
  const among = (kind: StageDraft["kind"], key: string) =>
    fitFor(kind).find(({ data }) => keyOf(data) === key);
  const chosen = among(stage.kind, keyOf(stage.data));
  const figures = review.stages[index];
  const title = `Stage ${index + 1}`;
  const { value: _, ...packing } = field(
    "packing",
    "Fills each sequence with several rows, which is faster.",
  );
  const aboutData = chosen ? (
    `${counted(chosen.rows, "row")} for training, ${chosen.validates ? "and a" : "but no"} validation split.`
  ) : (
    <>
      Only data of the right kind is listed.{" "}
      <Link className="link" href="/admin/training-sets/new">
        Build a training set
      </Link>
      .
    </>
  );
  return (
    <fieldset aria-label={title} className="min-w-0">
      <Card
        title={title}
        description={index > 0 && `It starts from the model that stage ${index} made.`}
        actions={
          onRemove && (
            <Button variant="ghost" size="sm" icon={<Trash2 />} onClick={onRemove}>
              Remove stage {index + 1}
            </Button>
          )
        }
      >
        <div className="space-y-4">
          <div className="grid gap-4 sm:grid-cols-4">
            <SelectField
              label="Kind"
              {...field("kind")}
              onChange={({ target }) => {
                const kind = target.value as StageDraft["kind"];
                onChange({ kind, data: among(kind, keyOf(stage.data))?.data });
              }}
            >
              {optionsOf(STAGE_LABELS)}
            </SelectField>
            <SelectField
              label="Data"
              className="sm:col-span-2"
              {...field("data", aboutData)}
              value={keyOf(chosen?.data)}
              onChange={({ target }) => onChange({ data: among(stage.kind, target.value)?.data })}
            >
              <option value="">Choose…</option>
              {optionsOf(Object.fromEntries(fitFor(stage.kind).map(({ data, name }) => [keyOf(data), name])))}
            </SelectField>
            <SelectField label="Method" {...field("method")}>
              {optionsOf(METHOD_LABELS)}
            </SelectField>
          </div>
          {stage.data && (
            <DataCheck
              key={keyOf(stage.data)}
              {...{ data: stage.data, round, onCleaned }}
              sequenceLength={stage.kind === "pretraining" ? null : Number(stage.sequenceLength)}
            />
          )}
          <div className="grid grid-cols-2 gap-4 sm:grid-cols-4">
            <TextField label="Epochs" {...field("epochs")} />
            <TextField label="Steps" {...field("maxSteps", "If given, it replaces the epochs.")} />
            <TextField label="Batch per GPU" {...field("microBatch")} />
            <TextField label="Accumulation steps" {...field("accumulation")} />
            <TextField label="Learning rate" {...field("learningRate")} />
            <TextField label="Warm-up steps" {...field("warmupSteps", "By default, 3% of the steps.")} />
            <TextField label="Sequence length" {...field("sequenceLength", "In tokens.")} />
            <TextField label="Seed" {...field("seed")} />
            {stage.method !== "full" && <TextField label="LoRA rank" {...field("loraRank")} />}
            {stage.method !== "full" && <TextField label="LoRA alpha" {...field("loraAlpha")} />}
            {(stage.kind === "chat" || stage.kind === "dpo") && (
              <SelectField label="Chat template" className="col-span-2" {...field("chatTemplate")}>
                {optionsOf(TEMPLATES)}
              </SelectField>
            )}
          </div>
          <CheckboxField
            label="Sample packing"
            {...packing}
            checked={stage.packing}
            onChange={({ target }) => onChange({ packing: target.checked })}
          />
          <TextAreaField
            label="Further Axolotl settings"
            mono
            rows={2}
            {...field("extra", 'YAML, such as "weight_decay: 0.01". Only known keys are taken.')}
          />
          <div role="status" className="border-t pt-4">
            <Facts
              facts={{
                "Effective batch size": figures
                  ? counted(figures.effectiveBatch, stage.packing ? "sequence" : "row")
                  : "–",
                "Memory on each GPU": figures?.memoryGb && `About ${figures.memoryGb} GB`,
              }}
            />
          </div>
        </div>
      </Card>
    </fieldset>
  );
}
