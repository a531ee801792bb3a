import Link from "next/link";
import { PlainTable } from "@/components/ui/plain-table";
import { formatBytes } from "@/lib/core/bytes";
import { ITEM_KINDS, type ItemKind, type StoredItem } from "@/lib/features/storage/schemas";
import { DeleteItem } from "./delete-item";

const PAGES: Partial<Record<ItemKind, string>> = {
  evaluation: "/evaluations",
  dataset: "/datasets",
  curation: "/curation",
  embeddings: "/datasets",
  "task-build": "/task-builds",
  "training-set": "/admin/training-sets",
  "training-job": "/admin/training",
  corpus: "/admin/corpora",
  synthesis: "/admin/synthesis",
  chat: "/chat",
};

function Name({ kind, id, name, hasPage }: StoredItem) {
  if (name === null) return <span className="font-normal text-muted">Not shown to you</span>;
  if (!hasPage) return <span className="wrap-anywhere">{name}</span>;
  return (
    <Link className="link wrap-anywhere" href={`${PAGES[kind]}/${id}`} prefetch={false}>
      {name || "Untitled"}
    </Link>
  );
}

export function LargestItems({ items }: { items: StoredItem[] }) {
  if (items.length === 0) return <p className="p-5 text-muted">Nothing of this kind is stored.</p>;
  const rows = items.map((item, place) => {
    const { kind, id, name, bytes, deletable } = item;
    return {
      key: `${id} ${place}`,
      cells: [
        <Name key="name" {...item} />,
        ITEM_KINDS[kind],
        <span key="size" className="text-nowrap">
          {formatBytes(bytes)}
        </span>,
        deletable && id && name && <DeleteItem key="delete" kind={kind} id={id} name={name} />,
      ],
    };
  });
  const actions = <span className="sr-only">Actions</span>;
  return <PlainTable text label="Largest items" head={["Name", "Kind", "Size", actions]} rows={rows} />;
}
