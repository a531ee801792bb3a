import { Boxes } from "lucide-react";
import { useState } from "react";
import { ModelPicker } from "@/app/(portal)/chat/_components/model-picker";
import { addModels, removeModel } from "@/app/(portal)/chat/actions";
import { ActionButton } from "@/components/ui/action-button";
import { DialogButton } from "@/components/ui/dialog";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ConversationView } from "@/lib/core/chat/conversation";
import { counted } from "@/lib/core/text/numbers";
import { RefusalNotice } from "./refusal-notice";

function AddForm({ id, except, close }: { id: string; except: (string | null)[]; close: () => void }) {
  const [modelIds, setModelIds] = useState<string[]>([]);
  return (
    <Form
      action={() => addModels({ id, modelIds })}
      onSuccess={close}
      renderError={(error) => <RefusalNotice {...error} />}
    >
      <ModelPicker chosen={modelIds} onChange={setModelIds} except={except} />
      <SubmitButton disabled={modelIds.length === 0}>Add</SubmitButton>
    </Form>
  );
}

export function ModelsDialog({ id, blind, columns }: Pick<ConversationView, "id" | "blind" | "columns">) {
  const present = columns.filter(({ removed }) => !removed);
  return (
    <DialogButton
      label={counted(present.length, "model")}
      title="Models in this conversation"
      description={
        blind
          ? "You can add models after your vote."
          : "A model that you add first answers the earlier messages."
      }
      variant="secondary"
      size="sm"
      icon={<Boxes />}
    >
      {(close) => (
        <div className="space-y-4">
          <ul className="divide-y">
            {present.map(({ id: columnId, name }) => (
              <li key={columnId} className="wrap-anywhere flex items-center justify-between gap-3 py-0.5">
                {name}
                <ActionButton
                  variant="ghost"
                  size="sm"
                  aria-label={`Remove ${name}`}
                  action={() => removeModel({ id, columnId })}
                >
                  Remove
                </ActionButton>
              </li>
            ))}
          </ul>
          {!blind && <AddForm id={id} except={present.map(({ modelId }) => modelId)} close={close} />}
        </div>
      )}
    </DialogButton>
  );
}
