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
  children: ReactNode;
}

function describePlace({ page, total }: ListState): string | undefined {
  const before = (page - 1) * ROWS_A_PAGE;
  if (total === undefined || total <= before) return undefined;
  if (total <= ROWS_A_PAGE) return `${figure(total)} listed`;
  return `${figure(before + 1)} to ${figure(Math.min(total, before + ROWS_A_PAGE))} of ${figure(total)}`;
}

/** A search box and a pager around one page of rows, whose tables sort by links. The address holds the state. */
export function List({ list, of, empty, children }: ListProps) {
  const pathname = usePathname();
  const { search, sort, sorts, page, total } = list;
  if (total === 0 && !search && page === 1) return empty && <Card flush>{empty}</Card>;

  function hrefOf(changes: Partial<ListQuery>): string {
    const wanted = { search, sort, page: 1, ...changes };
    const query = new URLSearchParams();
    if (wanted.search) query.set("search", wanted.search);
    if (sorts.length > 0 && wanted.sort !== sorts[0]) query.set("sort", wanted.sort);
    if (wanted.page > 1) query.set("page", String(wanted.page));
    return query.size > 0 ? `${pathname}?${query}` : pathname;
  }
  function sortBy(column: string) {
    const first = sorts.find((one) => columnOf(one) === column);
    if (!first) return undefined;
    const current = columnOf(sort) === column ? sort : undefined;
    return { current, href: hrefOf({ sort: current ? reversed(current) : first }) };
  }
  const more = list.more ?? page * ROWS_A_PAGE < (total ?? 0);
  const nothing = total !== undefined && total <= (page - 1) * ROWS_A_PAGE;
  return (
    <div className="min-w-0 space-y-4">
      <div className="flex items-center justify-between gap-4">
        <SearchBox label={`Search ${of}`} value={search} hrefOf={(search) => hrefOf({ search })} />
        <p aria-live="polite" className="shrink-0 text-muted tabular-nums">
          {describePlace(list)}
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
