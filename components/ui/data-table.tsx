"use client";

import {
  createSortedRowModel,
  type RowData,
  rowSortingFeature,
  tableFeatures,
  useTable,
} from "@tanstack/react-table";
import { TableBody, TableCell, TableHead, TableHeaderCell, TableRow } from "@tremor/react";
import { type ReactNode, useMemo } from "react";
import { compareValues } from "@/lib/core/listing";
import { ColumnHeader, DIRECTIONS, SORTER } from "./sorting";
import { TableScroller } from "./table-scroller";

export interface Column<Row> {
  id: string;
  header: ReactNode;
  cell: (row: Row) => ReactNode;
  /** Sorts a table that is shown whole; in a List, the server sorts by `id`. Rows without a value come last in either direction. */
  sortValue?: (row: Row) => string | number | null | undefined;
  align?: "right";
  className?: string;
  /** Stays in view while a wide table scrolls sideways. */
  pinned?: boolean;
  /** Lays out the header around its sort button, to add a tooltip or a control. */
  wrapHeader?: (button: ReactNode) => ReactNode;
}

interface DataTableProps<Row> {
  /** Names the table for screen readers. */
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  rowKey: (row: Row) => string;
  initialSort?: { id: string; desc: boolean };
  /** Shown in place of a table without rows. */
  empty?: ReactNode;
}

const features = tableFeatures({ rowSortingFeature, sortedRowModel: createSortedRowModel() });

/** Use it from a client component, since columns hold functions. It sits well in `<Card flush>`. */
export function DataTable<Row extends RowData>({
  label,
  columns,
  rows,
  rowKey,
  initialSort,
  empty,
}: DataTableProps<Row>) {
  const table = useTable({
    features,
    // TanStack caches a row's values, so new columns need new rows.
    // biome-ignore lint/correctness/useExhaustiveDependencies: see above
    data: useMemo(() => [...rows], [rows, columns]),
    columns: useMemo(
      () =>
        columns.map(({ id, sortValue }) => ({
          id,
          accessorFn: (row: Row) => sortValue?.(row) ?? undefined,
          enableSorting: Boolean(sortValue),
          sortDescFirst: rows.some((row) => typeof sortValue?.(row) === "number"),
          sortUndefined: "last" as const,
          sortFn: (a: { original: Row }, b: { original: Row }) =>
            compareValues(sortValue?.(a.original), sortValue?.(b.original)),
        })),
      [columns, rows],
    ),
    getRowId: rowKey,
    enableSortingRemoval: false,
    initialState: { sorting: initialSort ? [initialSort] : [] },
  });
  if (rows.length === 0 && empty) return empty;

  const layout = ({ align, pinned }: Column<Row>) =>
    `px-3 first:pl-5 last:pr-5 ${align ? "text-right tabular-nums" : ""} ${pinned ? "sticky left-0 z-10 bg-surface bg-clip-padding print:static" : ""}`;
  return (
    <TableScroller label={label}>
      <table aria-label={label} className="w-full">
        <TableHead>
          <TableRow className="border-b">
            {columns.map((column) => {
              const look = `whitespace-nowrap py-2.5 align-bottom font-semibold text-muted text-xs ${column.align ? "" : "text-left"} ${layout(column)}`;
              if (!column.sortValue && !column.wrapHeader)
                return (
                  <ColumnHeader key={column.id} column={column.id} className={look}>
                    {column.header}
                  </ColumnHeader>
                );
              const sorter = table.getColumn(column.id);
              const direction = DIRECTIONS[sorter?.getIsSorted() || "none"];
              const heading = column.sortValue ? (
                <button type="button" onClick={sorter?.getToggleSortingHandler()} className={SORTER}>
                  {column.header}
                  {direction.icon}
                </button>
              ) : (
                <span className="inline-flex min-h-6 items-center">{column.header}</span>
              );
              return (
                <TableHeaderCell
                  key={column.id}
                  scope="col"
                  aria-sort={direction.name}
                  className={`aria-[sort]:text-strong ${look}`}
                >
                  {column.wrapHeader ? column.wrapHeader(heading) : heading}
                </TableHeaderCell>
              );
            })}
          </TableRow>
        </TableHead>
        <TableBody>
          {table.getRowModel().rows.map((row) => (
            <TableRow key={row.id} className="break-inside-avoid">
              {columns.map((column) => (
                <TableCell
                  key={column.id}
                  className={`whitespace-normal py-3 ${layout(column)} ${column.className ?? ""}`}
                >
                  {column.cell(row.original)}
                </TableCell>
              ))}
            </TableRow>
          ))}
        </TableBody>
      </table>
    </TableScroller>
  );
}
