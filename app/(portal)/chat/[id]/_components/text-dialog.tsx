import { type ReactNode, useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { TextAreaField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ActionResult } from "@/lib/core/action-result";
import { IconButton } from "./icon-button";

interface TextDialogProps {
  title: string;
  description: string;
  icon: ReactNode;
  field: { label: string; name: string; defaultValue: string };
  submit?: string;
  save: (text: string) => Promise<ActionResult<unknown>>;
}

/** An icon that opens one text for editing. */
export function TextDialog({ title, description, icon, field, submit = "Save", save }: TextDialogProps) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <IconButton label={title} onClick={() => setOpen(true)}>
        {icon}
      </IconButton>
      {open && (
        <Dialog open wide onClose={close} title={title} description={description}>
          <Form action={(form) => save(String(form.get(field.name)))} onSuccess={close}>
            <TextAreaField rows={8} {...field} />
            <SubmitButton>{submit}</SubmitButton>
          </Form>
        </Dialog>
      )}
    </>
  );
}
