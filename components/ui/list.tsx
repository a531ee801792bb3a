"use client";

import { SearchX } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { columnOf, type ListQuery, type ListState, ROWS_A_PAGE, reversed } from "@/lib/core/listing";
import { figure } from "@/lib/core/text/numbers";
import { Card } from "./card";
import { EmptyState } from "./empty-state";
import { Pager } from "./pager";
import { SearchBox } from "./search-box";
import { SortContext } from "./sorting";

interface ListProps {
  list: ListState;
  /** What it holds, such as "models". */
  of: string;
  /** Shown in a card, in place of a list that holds nothing at all. */
  empty?: ReactNode;
  rowsAPage?: number;
  /** The page's own parts of the address, such as a filter, which stay when the list changes. */
  keep?: Record<string, string | undefined>;
  children: ReactNode;
}

function describePlace({ page, total }: ListState, rowsAPage: number): string | undefined {
  const before = (page - 1) * rowsAPage;
  if (total === undefined || total <= before) return undefined;
  if (total <= rowsAPage) return `${figure(total)} listed`;
  return `${figure(before + 1)} to ${figure(Math.min(total, before + rowsAPage))} of ${figure(total)}`;
}

/** A search box and a pager around one page of rows, whose tables sort by links. The address holds the state. */
export function List({ list, of, empty, rowsAPage = ROWS_A_PAGE, keep = {}, children }: ListProps) {
  const pathname = usePathname();
  const { search, sort, sorts, page, total } = list;
  if (total === 0 && !search && page === 1) return empty && <Card flush>{empty}</Card>;

  function hrefOf(changes: Partial<ListQuery>): string {
    const wanted = { search, sort, page: 1, ...changes };
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(keep)) if (value) query.set(name, value);
    if (wanted.search) query.set("search", wanted.search);
    if (wanted.sort !== sorts[0]) query.set("sort", wanted.sort);
    if (wanted.page > 1) query.set("page", String(wanted.page));
    return query.size > 0 ? `${pathname}?${query}` : pathname;
  }
  function sortBy(column: string) {
    const first = sorts.find((one) => columnOf(one) === column);
    if (!first) return undefined;
    const current = columnOf(sort) === column ? sort : undefined;
    return { current, href: hrefOf({ sort: current ? reversed(current) : first }) };
  }
  const more = page * rowsAPage < (total ?? 0);
  const nothing = total !== undefined && total <= (page - 1) * rowsAPage;
  return (
    <div className="min-w-0 space-y-4">
      <div className="flex items-center justify-between gap-4">
        <SearchBox label={`Search ${of}`} value={search} hrefOf={(search) => hrefOf({ search })} />
        <p aria-live="polite" className="shrink-0 text-muted tabular-nums">
          {describePlace(list, rowsAPage)}
        </p>
      </div>
      {nothing ? (
        <Card flush>
          <EmptyState icon={<SearchX />} title={page > 1 ? `No more ${of}` : `No ${of} match`}>
            {page === 1 && "Try fewer or shorter words."}
          </EmptyState>
        </Card>
      ) : (
        <SortContext value={sortBy}>{children}</SortContext>
      )}
      <Pager
        first={page > 2 ? hrefOf({}) : null}
        previous={page > 1 ? hrefOf({ page: page - 1 }) : null}
        next={more ? hrefOf({ page: page + 1 }) : null}
      />
    </div>
  );
}
