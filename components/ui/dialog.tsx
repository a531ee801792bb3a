"use client";

import { DialogPanel, Dialog as TremorDialog } from "@tremor/react";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, type ButtonLook } from "./button";

interface DialogProps {
  open: boolean;
  onClose: () => void;
  title: string;
  description?: ReactNode;
  wide?: boolean;
  children?: ReactNode;
}

export function Dialog({ open, onClose, title, description, wide, children }: DialogProps) {
  return (
    <TremorDialog open={open} onClose={onClose} aria-label={title}>
      <DialogPanel className={`relative my-6 shadow-tremor-dropdown ${wide ? "max-w-3xl" : ""}`}>
        <h2 className="wrap-anywhere pr-8 font-semibold text-lg text-strong">{title}</h2>
        {description && <div className="mt-1 text-muted">{description}</div>}
        <div className="mt-5">{children}</div>
        <button
          type="button"
          aria-label="Close"
          onClick={onClose}
          className="absolute top-5 right-5 rounded-md p-1.5 text-muted hover:bg-subtle"
        >
          <X />
        </button>
      </DialogPanel>
    </TremorDialog>
  );
}

interface DialogButtonProps extends ButtonLook, Pick<DialogProps, "title" | "description" | "wide"> {
  label: ReactNode;
  children: (close: () => void) => ReactNode;
}

export function DialogButton({ label, title, description, wide, children, ...look }: DialogButtonProps) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button {...look} onClick={() => setOpen(true)}>
        {label}
      </Button>
      <Dialog {...{ open, title, description, wide }} onClose={close}>
        {children(close)}
      </Dialog>
    </>
  );
}
