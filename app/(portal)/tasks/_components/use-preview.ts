import { useEffect, useState } from "react";
import { previewDraft, previewTask } from "@/app/(portal)/tasks/actions";
import { UNREACHABLE } from "@/components/ui/use-action";
import type { ActionError } from "@/lib/core/action-result";
import type { QuestionPreview } from "@/lib/features/tasks/schemas";

const TYPING_PAUSE_MS = 400;

/** Follows the prompts of a stored task, or of `draft`, which may be based on it. The last good one outlasts an error. */
export function usePreview(name: string | undefined, draft?: string) {
  const [view, setView] = useState({ index: 0, chat: false });
  const [source, setSource] = useState(draft);
  const [outcome, setOutcome] = useState<{ data?: QuestionPreview; error?: ActionError }>({});

  useEffect(() => {
    const timer = setTimeout(() => setSource(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  useEffect(() => {
    let wanted = true;
    const asking =
      source === undefined
        ? previewTask({ name: name ?? "", ...view })
        : previewDraft({ source, basedOn: name, ...view });
    void asking
      .catch(() => ({ data: undefined, error: UNREACHABLE }))
      .then(({ data, error }) => wanted && setOutcome((last) => ({ data: data ?? last.data, error })));
    return () => {
      wanted = false;
    };
  }, [name, source, view]);

  return { ...outcome, view, setView };
}

export type Preview = ReturnType<typeof usePreview>;
