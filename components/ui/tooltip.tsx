"use client";

import {
  autoUpdate,
  FloatingPortal,
  flip,
  offset,
  safePolygon,
  shift,
  useDismiss,
  useFloating,
  useHover,
  useInteractions,
} from "@floating-ui/react";
import { type ReactNode, useId, useState } from "react";

/** Shows `content` while its child is hovered or focused. Escape closes it. */
export function Tooltip({ content, children }: { content: ReactNode; children: ReactNode }) {
  const id = useId();
  const [open, setOpen] = useState(false);
  const { refs, context, x, y, strategy } = useFloating({
    open,
    onOpenChange: setOpen,
    middleware: [offset(6), flip(), shift({ padding: 8 })],
    whileElementsMounted: autoUpdate,
  });
  const { getReferenceProps, getFloatingProps } = useInteractions([
    useHover(context, { delay: { open: 150 }, handleClose: safePolygon() }),
    useDismiss(context),
  ]);
  const trigger = getReferenceProps({
    onFocus(event) {
      // The child is what takes the focus, so it is what a screen reader describes.
      event.target.setAttribute("aria-describedby", id);
      setOpen(true);
    },
    onBlur(event) {
      event.target.removeAttribute("aria-describedby");
      setOpen(false);
    },
  });
  return (
    <span ref={refs.setReference} className="inline-flex" {...trigger}>
      {children}
      {open && (
        <FloatingPortal>
          <div
            ref={refs.setFloating}
            id={id}
            role="tooltip"
            style={{ position: strategy, left: x ?? 0, top: y ?? 0 }}
            className="z-50 w-max max-w-sm rounded-lg bg-surface p-3.5 shadow-tremor-dropdown ring-1 ring-control/50 print:hidden"
            {...getFloatingProps()}
          >
            {content}
          </div>
        </FloatingPortal>
      )}
    </span>
  );
}
