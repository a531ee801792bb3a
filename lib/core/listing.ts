import { z } from "zod";

export const ROWS_A_PAGE = 25;

const LONGEST_SEARCH = 200;
const LAST_PAGE = 1_000_000;

/** A list's orders: a column's name, after a minus if it descends. The first is the default. */
export type Sorts = readonly string[];

export const columnOf = (sort: string) => sort.replace(/^-/, "");
export const descends = (sort: string) => sort.startsWith("-");
export const reversed = (sort: string) => (descends(sort) ? columnOf(sort) : `-${sort}`);
const bothWays = (sorts: Sorts) => sorts.flatMap((sort) => [sort, reversed(sort)]);

export const wordsOf = (search: string) => search.toLowerCase().split(/\s+/).filter(Boolean);

/** The input of an operation that searches, sorts and pages in the database. */
export function listQuery(sorts: Sorts) {
  return z.object({
    search: z.string().max(LONGEST_SEARCH).default("").describe("Words that must all be found"),
    sort: z
      .enum(bothWays(sorts))
      .default(sorts[0] ?? "")
      .describe("A minus descends"),
    page: z.int().min(1).max(LAST_PAGE).default(1),
  });
}
export type ListQuery = z.output<ReturnType<typeof listQuery>>;

type Address = Record<string, string | string[] | undefined>;

export interface ListPageProps {
  searchParams: Promise<Address>;
}

/** What a page's address asks for. A part that makes no sense gives way to its default. */
export function readAddress({ search, sort, page }: Address, sorts: Sorts): ListQuery {
  return {
    search: typeof search === "string" ? search.trim().slice(0, LONGEST_SEARCH) : "",
    sort: bothWays(sorts).find((known) => known === sort) ?? sorts[0] ?? "",
    page: Math.min(Math.max(Math.trunc(Number(page)) || 1, 1), LAST_PAGE),
  };
}

/** One page of a list. */
export interface ListState extends ListQuery {
  sorts: Sorts;
  total?: number;
}

type Value = string | number | null | undefined;

const collator = new Intl.Collator("en", { numeric: true });

export function compareValues(a: Value, b: Value): number {
  return typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b));
}

interface ListRules<Row> {
  /** What a search looks in. */
  text: (row: Row) => Value[];
  /** By the names of `Sorts`. Rows without a value come last in either direction. */
  sorts: Record<string, (row: Row) => Value>;
  /** Rows of a second table, which follow all the others. */
  last?: (row: Row) => boolean;
}

/** For things that people make one at a time, whose operation lists them whole. */
export function pageOf<Row>(all: Row[], address: Address, rules: ListRules<Row>) {
  const sorts = Object.keys(rules.sorts);
  const query = readAddress(address, sorts);
  const words = wordsOf(query.search);
  const read = rules.sorts[query.sort] ?? rules.sorts[reversed(query.sort)];
  const sign = descends(query.sort) ? -1 : 1;
  const found = all
    .filter((row) => {
      const text = rules.text(row).join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .map((row) => ({ row, value: read?.(row) ?? null, last: Number(rules.last?.(row) ?? false) }))
    .sort(
      (a, b) =>
        a.last - b.last ||
        Number(a.value === null) - Number(b.value === null) ||
        sign * compareValues(a.value, b.value),
    );
  const page = Math.min(query.page, Math.ceil(found.length / ROWS_A_PAGE) || 1);
  const list: ListState = { ...query, page, sorts, total: found.length };
  return { list, rows: found.slice((page - 1) * ROWS_A_PAGE, page * ROWS_A_PAGE).map(({ row }) => row) };
}
