"use client";

import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { startEvaluation } from "@/app/(portal)/evaluations/actions";
import { AskForClearance } from "@/app/(portal)/models/_components/ask-for-clearance";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Checklist } from "@/components/ui/checklist";
import { SelectField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ActionError } from "@/lib/core/action-result";
import { counted } from "@/lib/core/text/numbers";
import type { EvaluationSettings } from "@/lib/features/evaluations/schemas";
import type { ModelSummary, UnclearedServer } from "@/lib/features/models/schemas";
import type { TaskSummary } from "@/lib/features/tasks/schemas";
import { modelOption, taskOptions } from "./options";
import { PromptPreview } from "./prompt-preview";
import { type CorpusChoice, RetrievalFields } from "./retrieval-fields";
import { SettingsFields, settingsIn } from "./settings-fields";

interface EvaluationFormProps {
  models: ModelSummary[];
  tasks: TaskSummary[];
  corpora: CorpusChoice[];
  initial: { models: string[]; tasks: string[] };
}

function clearanceRefusal({ message, details }: ActionError) {
  const uncleared = details.uncleared as UnclearedServer[] | undefined;
  return (
    uncleared && (
      <Callout tone="danger" action={<AskForClearance uncleared={uncleared} />}>
        {message}
      </Callout>
    )
  );
}

export function EvaluationForm({ models, tasks, corpora, initial }: EvaluationFormProps) {
  const router = useRouter();
  const [chosen, setChosen] = useState(initial);
  const [settings, setSettings] = useState<EvaluationSettings>({});
  const chosenTasks = tasks.filter(({ name }) => chosen.tasks.includes(name));
  const closeHold = chosenTasks.some((task) => task.closeHold);

  function start(form: FormData) {
    return startEvaluation({
      ...chosen,
      ...settingsIn(form),
      judge: form.get("judge")?.toString() || undefined,
    });
  }

  return (
    <div className="grid items-start gap-6 xl:grid-cols-2">
      <Form
        action={start}
        onSuccess={({ id }) => router.push(`/evaluations/${id}`)}
        onChange={(form) => setSettings(settingsIn(form))}
        renderError={clearanceRefusal}
        className="min-w-0 space-y-6"
      >
        <Card>
          <div className="space-y-5">
            <Checklist
              label="Models"
              name="models"
              options={models.map((model) => modelOption(model, closeHold))}
              chosen={chosen.models}
              onChange={(ids) => setChosen({ ...chosen, models: ids })}
            />
            <Checklist
              label="Tasks"
              name="tasks"
              options={taskOptions(tasks)}
              chosen={chosen.tasks}
              onChange={(names) => setChosen({ ...chosen, tasks: names })}
            />
          </div>
        </Card>
        <Card title="Settings">
          <div className="grid gap-5 sm:grid-cols-2">
            {chosenTasks.some(({ needsJudge }) => needsJudge) && (
              <SelectField
                label="Judge"
                name="judge"
                required
                className="sm:col-span-2"
                hint="It grades the written answers, so choose a stronger model than those it grades."
              >
                <option value="">Choose a model</option>
                {models.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </SelectField>
            )}
            <SettingsFields settings={settings} />
            <RetrievalFields corpora={corpora} chosen={settings.corpus} />
          </div>
        </Card>
        <div className="sticky bottom-(--banner) z-10 -mx-1 flex items-center gap-4 border-t bg-page px-1 py-3">
          <SubmitButton icon={<Play />}>Start evaluation</SubmitButton>
          <span className="text-muted">
            {counted(chosen.models.length, "model")} on {counted(chosen.tasks.length, "task")},{" "}
            {settings.limit ? `up to ${counted(settings.limit, "question")} each` : "all questions"}
          </span>
        </div>
      </Form>
      <PromptPreview {...chosen} settings={settings} />
    </div>
  );
}
