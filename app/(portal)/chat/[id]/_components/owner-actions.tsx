import { Settings2, Share2, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { memo } from "react";
import { SettingsFields, settingsIn } from "@/app/(portal)/chat/_components/settings-fields";
import { deleteConversation, updateConversation } from "@/app/(portal)/chat/actions";
import { ActionButton } from "@/components/ui/action-button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { CopyField } from "@/components/ui/copy-field";
import { DialogButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ConversationView } from "@/lib/core/chat/conversation";
import { ModelsDialog } from "./models-dialog";

const LOOK = { variant: "secondary", size: "sm" } as const;

function ShareLink({ id }: { id: string }) {
  return <CopyField label="Link" value={`${location.origin}/chat/${id}`} />;
}

export const OwnerActions = memo(function OwnerActions(view: Omit<ConversationView, "turns" | "replies">) {
  const { id, title, settings, shared } = view;
  const router = useRouter();
  const readers = view.fromQuestion ? "who may see this question" : "who may chat";
  function save(form: FormData) {
    const typed = String(form.get("title"));
    return updateConversation({ id, title: typed === title ? undefined : typed, settings: settingsIn(form) });
  }
  return (
    <>
      <ModelsDialog id={id} blind={view.blind} columns={view.columns} />
      <DialogButton
        label="Settings"
        title="Settings"
        description="They apply from the next reply on."
        icon={<Settings2 />}
        {...LOOK}
      >
        {(close) => (
          <Form action={save} onSuccess={close}>
            <TextField label="Title" name="title" defaultValue={title} />
            <SettingsFields settings={settings} />
            <SubmitButton>Save</SubmitButton>
          </Form>
        )}
      </DialogButton>
      <DialogButton
        label={shared ? "Shared" : "Share"}
        title="Share this conversation"
        description={`While it is shared, anyone with the link ${readers} can read it, with your notes. They cannot change it.`}
        icon={<Share2 />}
        {...LOOK}
      >
        {() => (
          <div className="space-y-4">
            {shared && <ShareLink id={id} />}
            <ActionButton
              variant={shared ? "secondary" : "primary"}
              action={() => updateConversation({ id, shared: !shared })}
            >
              {shared ? "Stop sharing" : "Share for reading"}
            </ActionButton>
          </div>
        )}
      </DialogButton>
      <ConfirmButton
        title="Delete this conversation?"
        description="Its messages and replies are erased. Your votes still count, and datasets already made keep their rows."
        confirmLabel="Delete"
        icon={<Trash2 />}
        action={() => deleteConversation({ id })}
        onSuccess={() => router.push("/chat")}
        {...LOOK}
      >
        Delete
      </ConfirmButton>
    </>
  );
});
