import { useRouter, useSearchParams } from "next/navigation";
import { useOptimistic, useTransition } from "react";
import type { BoardTask } from "@/lib/features/boards/schemas";

type Filter = "kind" | "maxSize" | "subjects";

/** Which tasks and models show, and in which set-up. It lives in the address, so that a link shows the same table. */
export function useView() {
  const router = useRouter();
  const [pending, startTransition] = useTransition();
  const [query, setQuery] = useOptimistic(useSearchParams().toString());
  const parameters = new URLSearchParams(query);

  function change(name: string, remove: string[], add: string | null) {
    const next = new URLSearchParams(query);
    for (const value of remove) next.delete(name, value);
    if (add !== null) next.append(name, add);
    startTransition(() => {
      setQuery(next.toString());
      router.replace(`${location.pathname}?${next}`, { scroll: false });
    });
  }

  return {
    pending,
    query,
    values: () => ({
      ...Object.fromEntries(parameters),
      hide: parameters.getAll("hide"),
      column: parameters.getAll("column"),
    }),
    get: (name: Filter) => parameters.get(name) ?? "",
    set: (name: Filter, value: string) => change(name, parameters.getAll(name), value || null),
    isHidden: ({ name }: BoardTask) => parameters.has("hide", name),
    columnOf: ({ columns, column }: BoardTask) =>
      (columns.find(({ key }) => parameters.has("column", key)) ?? column).key,
    hide: ({ name }: BoardTask, hidden: boolean) => change("hide", [name], hidden ? name : null),
    switchColumn: ({ columns }: BoardTask, key: string) =>
      change(
        "column",
        columns.map((column) => column.key),
        key,
      ),
  };
}

export type View = ReturnType<typeof useView>;
