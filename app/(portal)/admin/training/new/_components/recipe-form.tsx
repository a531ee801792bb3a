"use client";

import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { START_DOWNLOAD, TRAINING } from "@/app/(portal)/admin/training/_components/links";
import { listData, previewJob, startJob } from "@/app/(portal)/admin/training/new/actions";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { SelectField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ActionError } from "@/lib/core/action-result";
import { PRESETS, type PresetName, stageWith } from "@/lib/core/recipes/presets";
import { MAX_STAGES, type StageData } from "@/lib/core/recipes/recipe";
import type { ClusterChoice } from "@/lib/features/clusters/schemas";
import { DATA_KINDS, type DataChoice } from "@/lib/features/recipes/schemas";
import type { TrainingRequest } from "@/lib/features/training/schemas";
import { bindFields, namedOptions, optionsOf } from "./bind-fields";
import {
  type Choices,
  type Draft,
  draftOfPreset,
  draftOfRequest,
  fitted,
  keyOf,
  requestOf,
  type StageDraft,
  stageDraft,
} from "./draft";
import { BaseCard, EvaluationCard } from "./model-cards";
import { PreviewCard } from "./preview-card";
import { ResourcesCard } from "./resources-card";
import { reviewDraft } from "./review-draft";
import { StageCard } from "./stage-card";
import { useAnswer } from "./use-answer";

const PRESET_LABELS = Object.fromEntries(Object.entries(PRESETS).map(([name, { label }]) => [name, label]));
const PRESET_FOR: Record<DataChoice["kind"], PresetName> = { chat: "lora", text: "v1", preference: "dpo" };

/** A preset's part of the form. Each stage keeps the first of `data` that it can train on. */
function applyPreset(name: PresetName, cluster: ClusterChoice, data: DataChoice[]) {
  const draft = draftOfPreset(PRESETS[name], cluster.limits);
  const dataFor = ({ kind }: StageDraft) =>
    data.find((choice) => DATA_KINDS[kind].includes(choice.kind))?.data;
  return { ...draft, stages: draft.stages.map((stage) => ({ ...stage, data: dataFor(stage) })) };
}

interface RecipeFormProps {
  choices: Choices;
  earlier?: TrainingRequest;
  firstData?: DataChoice;
}

export function RecipeForm({ choices, earlier, firstData }: RecipeFormProps) {
  const router = useRouter();
  const clusterOf = (id?: string) =>
    (choices.clusters.find((one) => one.id === id) ?? choices.clusters[0]) as ClusterChoice;
  const [preset, setPreset] = useState(earlier ? undefined : PRESET_FOR[firstData?.kind ?? "chat"]);
  const [draft, setDraft] = useState<Draft>(() => {
    if (earlier) return draftOfRequest(earlier);
    const fromPreset = applyPreset(preset ?? "lora", clusterOf(), firstData ? [firstData] : []);
    return { name: "", clusterId: clusterOf().id, board: "", parent: "", ...fromPreset };
  });
  const [data, setData] = useState(choices.data);
  const [refused, setRefused] = useState({ times: 0, recipe: "" });
  const cluster = clusterOf(draft.clusterId);
  const checked = reviewDraft(draft, data);
  const { name: _, ...request } = requestOf(draft);
  const preview = useAnswer(previewJob, checked.complete ? request : undefined);
  // Only the portal knows some faults, such as a time beyond the cluster's limit.
  const late = preview.error && { [String(preview.error.details.field)]: preview.error.message };
  const review = { ...checked, errors: { ...late, ...checked.errors } };
  const onChange = (change: Partial<Draft>) => setDraft((now) => ({ ...now, ...change }));
  const part = { values: draft, onChange, review };
  const field = bindFields("", part);

  function changeStages(change: (stage: StageDraft, index: number) => Partial<StageDraft> | false) {
    setDraft((now) => ({
      ...now,
      stages: now.stages.map((stage, index) => ({ ...stage, ...change(stage, index) })),
    }));
  }

  async function replaceData(original: StageData | undefined, cleaned: StageData) {
    setData((await listData(undefined)).data ?? data);
    changeStages((stage) => keyOf(stage.data) === keyOf(original) && { data: cleaned });
  }

  async function submit(form: FormData) {
    const byHand = form.has("byHand");
    const result = await startJob({ ...requestOf(draft), byHand });
    if (result.error) setRefused({ times: refused.times + 1, recipe: JSON.stringify(request.recipe) });
    else router.push(`${TRAINING}/${result.data.id}${byHand ? START_DOWNLOAD : ""}`);
    return result;
  }

  /** Once the recipe has changed, its live check replaces the refusal. */
  const isOutdated = ({ details }: ActionError) =>
    String(details.field).startsWith("recipe.") && refused.recipe !== JSON.stringify(request.recipe);

  return (
    <Form className="space-y-6" renderError={isOutdated} action={submit}>
      <Card title="Job">
        <div className="grid gap-4 sm:grid-cols-3">
          <SelectField
            label="Preset"
            value={preset ?? ""}
            hint={preset && PRESETS[preset].description}
            onChange={({ target }) => {
              const inUse = data.filter((choice) =>
                draft.stages.some((stage) => keyOf(stage.data) === keyOf(choice.data)),
              );
              setPreset(target.value as PresetName);
              onChange(applyPreset(target.value as PresetName, cluster, inUse));
            }}
          >
            {!preset && <option value="">An earlier job's settings</option>}
            {optionsOf(PRESET_LABELS)}
          </SelectField>
          <TextField label="Model name" {...field("name", "Of the job, and of the model that it makes.")} />
          <SelectField
            label="Cluster"
            {...field(
              "clusterId",
              !cluster.usesSsh && "It takes no connection, so the job is submitted by hand.",
            )}
            onChange={({ target: { value } }) =>
              onChange({ clusterId: value, resources: fitted(draft.resources, clusterOf(value).limits) })
            }
          >
            {namedOptions(choices.clusters)}
          </SelectField>
        </div>
      </Card>
      <BaseCard {...{ ...part, choices, cluster }} />
      {draft.stages.map((stage, index) => (
        <StageCard
          // biome-ignore lint/suspicious/noArrayIndexKey: a stage is known by its place, and the draft holds its state
          key={index}
          {...{ index, review, values: stage, choices: data, round: refused.times }}
          onChange={(change) => changeStages((_, at) => at === index && change)}
          onCleaned={(cleaned) => replaceData(stage.data, cleaned)}
          onRemove={
            draft.stages.length > 1 ? () => onChange({ stages: draft.stages.toSpliced(index, 1) }) : undefined
          }
        />
      ))}
      {draft.stages.length < MAX_STAGES && (
        <Button
          variant="secondary"
          icon={<Plus />}
          onClick={() => onChange({ stages: [...draft.stages, stageDraft(stageWith({ kind: "chat" }))] })}
        >
          Add a stage
        </Button>
      )}
      <ResourcesCard
        {...{ cluster, review, values: draft.resources }}
        onChange={(change) => onChange({ resources: { ...draft.resources, ...change } })}
      />
      <EvaluationCard {...{ ...part, choices, cluster }} />
      <div className="flex flex-wrap gap-2">
        {cluster.usesSsh && <SubmitButton>Submit job</SubmitButton>}
        <SubmitButton name="byHand" value="yes" variant={cluster.usesSsh ? "secondary" : "primary"}>
          Download bundle
        </SubmitButton>
      </div>
      <PreviewCard complete={review.complete} files={preview.data?.files} problem={preview.error?.message} />
    </Form>
  );
}
