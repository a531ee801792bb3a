import { SendHorizontal, Square } from "lucide-react";
import { useState } from "react";
import { stop } from "@/app/(portal)/chat/actions";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { useAction } from "@/components/ui/use-action";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { ActionResult } from "@/lib/core/action-result";
import { RefusalNotice } from "./refusal-notice";

/** Over REST: a server action would wait for any other in this tab, and costs more before the first token. */
async function send(id: string, text: string): Promise<ActionResult<string>> {
  const response = await fetch(`/api/v1/conversations/${id}/turns`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ text }),
  });
  const { code, message, data = {} } = await response.json();
  return response.ok ? { data: text } : { error: { code, message, details: data } };
}

export function Composer({ id, draft, busy }: { id: string; draft: string; busy: boolean }) {
  const [text, setText] = useState(draft);
  const hydrated = useHydrated();
  const { run, pending, error } = useAction(async () => {
    const result = await send(id, text);
    // What was typed meanwhile stays.
    if (!result.error) setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
    return result;
  });
  const ready = hydrated && !pending && text.trim() !== "";
  return (
    <div className="space-y-2 print:hidden">
      {error && <RefusalNotice {...error} />}
      <div className="flex items-end gap-2">
        <textarea
          aria-label="Your message"
          placeholder="Write to every model. Enter sends; Shift+Enter starts a new line."
          rows={1}
          disabled={!hydrated}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            if (ready) run();
          }}
          className="control field-sizing-content max-h-48 resize-none"
        />
        {busy && (
          <ActionButton variant="secondary" icon={<Square />} action={() => stop({ id })}>
            Stop all
          </ActionButton>
        )}
        <Button icon={<SendHorizontal />} disabled={!ready} onClick={() => run()}>
          Send
        </Button>
      </div>
    </div>
  );
}
