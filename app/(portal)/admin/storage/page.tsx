import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { PlainTable } from "@/components/ui/plain-table";
import { can } from "@/lib/core/access/actor";
import { formatBytes } from "@/lib/core/bytes";
import { sum } from "@/lib/core/collections";
import { ITEM_KINDS, itemKind } from "@/lib/features/storage/schemas";
import { api, currentUser } from "@/lib/web/api";
import { LargestItems } from "./_components/largest-items";
import { ReclaimCard } from "./_components/reclaim-card";

export const metadata = { title: "Storage" };

const href = (kind = "", page = 1) => `/admin/storage?${new URLSearchParams({ kind, page: String(page) })}`;

interface StoragePageProps {
  searchParams: Promise<{ kind?: string; page?: string }>;
}

export default async function StoragePage({ searchParams }: StoragePageProps) {
  const asked = await searchParams;
  const kind = itemKind.safeParse(asked.kind).data;
  const page = Math.max(1, Number.parseInt(asked.page ?? "", 10) || 1);
  const { totals, freeBytes, items, more, reclaiming } = await api.storage.read({ kind, page });
  const used = sum(totals.map(({ bytes }) => bytes));
  const rows = totals.map(({ kind, bytes }) => ({
    key: kind,
    cells: [
      kind,
      <span key="size" className="text-nowrap">
        {formatBytes(bytes)}
      </span>,
      `${Math.round((100 * bytes) / used)}%`,
    ],
  }));
  return (
    <>
      <PageHeader
        title="Storage"
        description={`${formatBytes(used)} is in use, and the disk of the data folder has ${formatBytes(freeBytes)} free.`}
      />
      <div className="grid items-start gap-6 xl:grid-cols-[22rem_1fr]">
        <div className="min-w-0 space-y-6">
          <Card title="By kind" flush>
            <PlainTable label="Space by kind" head={["Kind", "Size", "Share"]} rows={rows} />
          </Card>
          {can(await currentUser(), "settings:manage") && <ReclaimCard running={reclaiming} />}
        </div>
        <div className="min-w-0 space-y-4">
          <Card
            title="The largest first"
            description="What has a page of its own is deleted there, and embeddings go with their dataset."
            flush
          >
            <nav aria-label="Kinds" className="flex flex-wrap gap-2 border-b px-5 py-3">
              {[undefined, ...itemKind.options].map((choice) => (
                <ButtonLink
                  key={choice ?? "all"}
                  href={href(choice)}
                  size="sm"
                  variant={choice === kind ? "primary" : "secondary"}
                  aria-current={choice === kind ? "true" : undefined}
                >
                  {choice ? ITEM_KINDS[choice] : "All"}
                </ButtonLink>
              ))}
            </nav>
            <LargestItems items={items} />
          </Card>
          <Pager
            first={page > 1 ? href(kind) : undefined}
            previous={page > 1 ? href(kind, page - 1) : undefined}
            next={more ? href(kind, page + 1) : undefined}
          />
        </div>
      </div>
    </>
  );
}
