"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useSessionClock } from "./use-session-clock";

/** Warns before the session ends, and leaves the page when it has. */
export function SessionWatch() {
  const { warning, extend } = useSessionClock();
  const [finalWarningSeen, setFinalWarningSeen] = useState(false);
  if (!warning || (!warning.extendable && finalWarningSeen)) return null;
  const close = warning.extendable ? extend : () => setFinalWarningSeen(true);
  const cause = warning.extendable
    ? "You have been away for a while."
    : "It has reached its longest allowed length, so save your work now.";
  return (
    <Dialog open onClose={close} title="Your session is about to end" description={cause}>
      <div className="flex items-center justify-between gap-4">
        <p role="timer" className="tabular-nums">
          Signing out in {warning.seconds} s
        </p>
        <Button onClick={close}>{warning.extendable ? "Stay signed in" : "Continue"}</Button>
      </div>
    </Dialog>
  );
}
