import { LoaderCircle, TextSearch } from "lucide-react";
import { useEffect, useState } from "react";
import { previewEvaluation } from "@/app/(portal)/evaluations/actions";
import { PromptView } from "@/components/scores/prompt-view";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Facts } from "@/components/ui/facts";
import { SelectField } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";
import type { EvaluationSettings, TaskPreview } from "@/lib/features/evaluations/schemas";

const TYPING_PAUSE_MS = 250;

function OneTask({ preview: { task, shots, choice, first, note, problem } }: { preview: TaskPreview }) {
  if (problem)
    return (
      <Callout tone="warning" title={task}>
        {problem}
      </Callout>
    );
  return (
    <>
      <Facts
        facts={{
          Task: task,
          Method: choice?.reason ?? "Chosen once the models and the data are known.",
          Examples: shots,
          Key: first?.targets.join(" or "),
        }}
      />
      {note && <Callout tone="neutral">{note}</Callout>}
      {first && (
        <section
          aria-label="Exact prompt"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
          tabIndex={0}
          className="flex max-h-[55dvh] flex-col-reverse overflow-y-auto rounded-lg"
        >
          <PromptView prompt={first.prompt} continuations={first.continuations} />
        </section>
      )}
    </>
  );
}

export function PromptPreview({
  models,
  tasks,
  settings,
}: {
  models: string[];
  tasks: string[];
  settings: EvaluationSettings;
}) {
  const [picked, setPicked] = useState("");
  const task = tasks.includes(picked) ? picked : tasks[0];
  const { run, pending, data, error } = useAction(previewEvaluation);
  const { shots, method, chat, rotate, corpus, passages } = settings;

  // biome-ignore lint/correctness/useExhaustiveDependencies: `run` is new at each render, and does the same
  useEffect(() => {
    if (!task) return;
    const timer = setTimeout(
      () => run({ models, tasks: [task], shots, method, chat, rotate, corpus, passages }),
      TYPING_PAUSE_MS,
    );
    return () => clearTimeout(timer);
  }, [models, task, shots, method, chat, rotate, corpus, passages]);

  // A group comes back as its tasks; one that would be refused matters most.
  const preview = data?.find(({ problem }) => problem) ?? data?.[0];
  return (
    <Card
      title="Preview"
      description="The first question, exactly as it is sent."
      className="xl:sticky xl:top-10"
      actions={pending && <LoaderCircle className="mt-1 text-muted motion-safe:animate-spin" />}
    >
      {task ? (
        <div className="space-y-4" aria-busy={pending}>
          {tasks.length > 1 && (
            <SelectField
              label="Task to preview"
              value={task}
              onChange={({ target }) => setPicked(target.value)}
            >
              {tasks.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </SelectField>
          )}
          {error && <Callout tone="warning">{error.message}</Callout>}
          {preview && <OneTask preview={preview} />}
        </div>
      ) : (
        <EmptyState icon={<TextSearch />} title="Choose a task to see its prompt" />
      )}
    </Card>
  );
}
