"use client";

import type { ReactNode } from "react";
import type { ActionResult } from "@/lib/core/action-result";
import { Button, type ButtonLook } from "./button";
import { DialogButton } from "./dialog";
import { Form, SubmitButton } from "./form";
import type { ActionOptions } from "./use-action";

interface ConfirmButtonProps<Data> extends ButtonLook, ActionOptions<Data> {
  /** The question, such as "Delete this board?", and what will follow from it. */
  title: string;
  description?: ReactNode;
  confirmLabel: string;
  destructive?: boolean;
  action: () => Promise<ActionResult<Data>>;
  children: ReactNode;
}

export function ConfirmButton<Data>(props: ConfirmButtonProps<Data>) {
  const { confirmLabel, destructive = true, action, onSuccess, children, ...dialog } = props;
  return (
    <DialogButton variant="secondary" label={children} {...dialog}>
      {(close) => (
        <Form
          action={() => action()}
          onSuccess={(data) => {
            close();
            onSuccess?.(data);
          }}
        >
          <div className="flex justify-end gap-2">
            <Button variant="secondary" onClick={close}>
              Go back
            </Button>
            <SubmitButton variant={destructive ? "danger" : "primary"}>{confirmLabel}</SubmitButton>
          </div>
        </Form>
      )}
    </DialogButton>
  );
}
