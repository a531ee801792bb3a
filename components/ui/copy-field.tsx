"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "./button";
import { Field } from "./field";

export function CopyField({ label, value, hint }: { label: string; value: string; hint?: ReactNode }) {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<string>();

  function copy() {
    input.current?.select();
    // navigator.clipboard needs HTTPS, which a closed network may lack.
    if (document.execCommand("copy")) setCopied(value);
  }

  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <div className="flex gap-2">
          <input {...control} ref={input} readOnly value={value} className="control font-mono text-[13px]" />
          <Button
            variant="secondary"
            icon={copied === value ? <Check /> : <Copy />}
            onClick={copy}
            aria-live="polite"
          >
            {copied === value ? "Copied" : "Copy"}
          </Button>
        </div>
      )}
    </Field>
  );
}
