import type { ReactNode } from "react";
import { ColumnHeader } from "./sorting";
import { TableScroller } from "./table-scroller";

interface PlainTableProps {
  /** Names the table for screen readers. */
  label: string;
  /** In a List, a heading whose text is the name of a sort, in lower case, sorts. */
  head: ReactNode[];
  /** The first cell of a row is its header. */
  rows: { key: string; cells: ReactNode[] }[];
  /** Aligns every column to the left, not only the first. */
  text?: boolean;
}

/** A table that renders on the server. It sits well in `<Card flush>`. */
export function PlainTable({ label, head, rows, text }: PlainTableProps) {
  const cell = `px-3 py-2 first:pl-5 first:text-left last:pr-5 print:px-1.5 ${text ? "text-left" : "text-right tabular-nums"}`;
  return (
    <TableScroller label={label}>
      <table aria-label={label} className="w-full print:text-xs">
        <thead>
          <tr className="border-b text-muted text-xs">
            {head.map((heading, place) => (
              <ColumnHeader
                // biome-ignore lint/suspicious/noArrayIndexKey: a column is its place
                key={place}
                column={typeof heading === "string" ? heading.toLowerCase() : ""}
                className={`align-bottom font-semibold ${cell}`}
              >
                {heading}
              </ColumnHeader>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          {rows.map(({ key, cells: [header, ...cells] }) => (
            <tr key={key} className="break-inside-avoid">
              <th scope="row" className={`font-medium text-strong ${cell}`}>
                {header}
              </th>
              {cells.map((content, place) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: a column is its place
                <td key={place} className={cell}>
                  {content}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </TableScroller>
  );
}
