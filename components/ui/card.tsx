"use client";

import { Card as TremorCard } from "@tremor/react";
import type { ReactNode } from "react";

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding around the children, for a table or list that reaches the edges. */
  flush?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, flush, className = "", children }: CardProps) {
  return (
    <TremorCard className={`min-w-0 p-0 ${className}`}>
      {(title || actions) && (
        <div
          className={`flex flex-wrap items-start justify-between gap-3 px-5 pt-4 ${flush ? "border-b pb-4" : ""}`}
        >
          <div className="min-w-0 flex-1 basis-48">
            <h2 className="wrap-anywhere font-semibold text-base text-strong">{title}</h2>
            {description && <div className="mt-0.5 text-muted">{description}</div>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      <div className={flush ? "" : "p-5"}>{children}</div>
    </TremorCard>
  );
}
