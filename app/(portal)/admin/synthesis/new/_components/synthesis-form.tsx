"use client";

import { FlaskConical, Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { startSynthesis, startTrial } from "@/app/(portal)/admin/synthesis/actions";
import { Card } from "@/components/ui/card";
import { CheckboxField, FieldGroup, SelectField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { Category } from "@/lib/core/synthesis/categories";
import { figure } from "@/lib/core/text/numbers";
import type { CorpusChoices, SynthesisDetail, TrialRequest } from "@/lib/features/synthesis/schemas";
import { PROMPT_NAMES, RecipeFields } from "./recipe-fields";
import { Trial } from "./trial";

interface SynthesisFormProps {
  corpora: CorpusChoices;
  models: { id: string; name: string }[];
  firstCorpus?: string;
  /** A set whose settings to start from. */
  earlier?: SynthesisDetail;
}

function requestIn(form: FormData): TrialRequest {
  const text = (name: string) => String(form.get(name) ?? "").replaceAll("\r\n", "\n");
  const number = (name: string) => (text(name) ? Number(text(name)) : undefined);
  return {
    corpus: text("corpus"),
    types: form.getAll("types") as string[],
    target: number("target"),
    generator: text("generator") || undefined,
    judge: text("judge") || undefined,
    categories: form.getAll("categories") as Category[],
    attempts: number("attempts"),
    maxTokens: number("maxTokens"),
    dropWholeChunk: form.has("dropWholeChunk"),
    prompts: Object.fromEntries(PROMPT_NAMES.map((name) => [name, text(`prompts.${name}`)])),
  };
}

export function SynthesisForm({ corpora, models, firstCorpus, earlier }: SynthesisFormProps) {
  const router = useRouter();
  const [corpusId, setCorpusId] = useState(firstCorpus);
  const [trialId, setTrialId] = useState<string>();
  const corpus = corpora.find(({ id }) => id === corpusId) ?? corpora[0];
  const modelOptions = models.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));

  async function submit(form: FormData) {
    const trying = form.get("intent") !== "start";
    const request = requestIn(form);
    const result = await (trying
      ? startTrial(request)
      : startSynthesis({ ...request, name: String(form.get("name")) }));
    if (!result.error && trying) setTrialId(result.data.id);
    else if (!result.error) router.push(`/admin/synthesis/${result.data.id}`);
    return result;
  }

  return (
    <>
      <Form action={submit} className="space-y-6">
        <Card title="Source and models">
          <div className="grid gap-4 md:grid-cols-2">
            <TextField label="Name" name="name" maxLength={100} hint="A trial needs none." />
            <SelectField
              label="Corpus"
              name="corpus"
              value={corpus?.id}
              onChange={({ target }) => setCorpusId(target.value)}
            >
              {corpora.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </SelectField>
            <SelectField label="Generator" name="generator" defaultValue={earlier?.generator?.id}>
              <option value="">{models.length > 0 ? "Choose a model" : "No model is registered"}</option>
              {modelOptions}
            </SelectField>
            <SelectField
              label="Judge"
              name="judge"
              defaultValue={earlier?.judge?.id}
              hint="Choose your strongest model: a small one passes almost anything."
            >
              <option value="">The generator itself</option>
              {modelOptions}
            </SelectField>
            <TextField
              label="Target count"
              name="target"
              type="number"
              min={1}
              defaultValue={earlier?.target ?? ""}
              hint="Stops at this many accepted pairs, drawn from all over the corpus. Empty converts everything."
            />
            <FieldGroup
              key={corpus?.id}
              label="Types of publication"
              name="types"
              hint="With none ticked, all are used."
              className="flex flex-wrap gap-x-5"
            >
              {corpus?.types.map(({ type, documents }) => (
                <CheckboxField
                  key={type}
                  name="types"
                  value={type}
                  label={`${type} (${figure(documents)})`}
                  defaultChecked={earlier?.types.includes(type)}
                />
              ))}
            </FieldGroup>
          </div>
        </Card>
        <RecipeFields earlier={earlier?.recipe} />
        <div className="flex flex-wrap gap-2">
          <SubmitButton name="intent" value="try" variant="secondary" icon={<FlaskConical />}>
            Try on five chunks
          </SubmitButton>
          <SubmitButton name="intent" value="start" icon={<Play />}>
            Start
          </SubmitButton>
        </div>
      </Form>
      {trialId && <Trial key={trialId} id={trialId} />}
    </>
  );
}
