"use client";

import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import Link from "next/link";
import { createContext, type ReactNode, useContext } from "react";
import { descends } from "@/lib/core/listing";

export const DIRECTIONS = {
  asc: { name: "ascending", icon: <ArrowUp className="size-3.5 shrink-0" /> },
  desc: { name: "descending", icon: <ArrowDown className="size-3.5 shrink-0" /> },
  none: { name: undefined, icon: <ChevronsUpDown className="size-3.5 shrink-0 opacity-60 print:hidden" /> },
} as const;

export const SORTER = "inline-flex min-h-6 items-center gap-1 rounded hover:text-strong";

/** A List tells its tables which columns sort, and at which address. */
export const SortContext = createContext<(column: string) => { current?: string; href: string } | undefined>(
  () => undefined,
);

interface ColumnHeaderProps {
  column: string;
  className: string;
  children: ReactNode;
}

/** A link, if the List around it sorts by this column. */
export function ColumnHeader({ column, className, children }: ColumnHeaderProps) {
  const sort = useContext(SortContext)(column);
  const direction = DIRECTIONS[sort?.current ? (descends(sort.current) ? "desc" : "asc") : "none"];
  return (
    <th scope="col" aria-sort={direction.name} className={`aria-[sort]:text-strong ${className}`}>
      {sort ? (
        <Link href={sort.href} prefetch={false} scroll={false} className={SORTER}>
          {children}
          {direction.icon}
        </Link>
      ) : (
        <div className="py-1">{children}</div>
      )}
    </th>
  );
}
