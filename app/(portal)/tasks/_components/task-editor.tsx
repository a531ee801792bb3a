"use client";

import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { createTask, updateTask } from "@/app/(portal)/tasks/actions";
import { Button } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { useAction } from "@/components/ui/use-action";
import { useHydrated } from "@/components/ui/use-hydrated";
import { taskHref } from "./links";
import { PreviewCard } from "./preview-card";
import { usePreview } from "./use-preview";
import { YamlField } from "./yaml-field";

interface TaskEditorProps {
  title: string;
  description: string;
  initial: string;
  /** The task that is changed, or with `copy` the one that is copied. */
  name?: string;
  copy?: boolean;
}

export function TaskEditor({ title, description, initial, name, copy }: TaskEditorProps) {
  const router = useRouter();
  const hydrated = useHydrated();
  const [source, setSource] = useState(initial);
  const preview = usePreview(name, source);
  const save = useAction(
    () => (name && !copy ? updateTask({ name, source }) : createTask({ source, basedOn: name })),
    {
      onSuccess: (saved) => router.push(taskHref(saved.name)),
    },
  );

  const changed = source !== initial;
  useEffect(() => {
    if (!changed) return;
    const ask = (event: Event) => event.preventDefault();
    window.addEventListener("beforeunload", ask);
    return () => window.removeEventListener("beforeunload", ask);
  }, [changed]);

  const error = save.error ?? preview.error;
  const line = typeof error?.details.line === "number" ? error.details.line : undefined;
  return (
    <>
      <PageHeader
        title={title}
        description={description}
        back={name ? { href: taskHref(name), label: name } : { href: "/tasks", label: "Tasks" }}
        actions={
          <Button loading={save.pending} disabled={!hydrated} onClick={() => save.run()}>
            Save the task
          </Button>
        }
      />
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <YamlField
          value={source}
          problem={error && { message: error.message, line }}
          onChange={(value) => {
            setSource(value);
            save.reset();
          }}
        />
        <div className="min-w-0 lg:sticky lg:top-8">
          <PreviewCard {...preview} inEditor />
        </div>
      </div>
    </>
  );
}
