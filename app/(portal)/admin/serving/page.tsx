import { Plus, RadioTower } from "lucide-react";
import Link from "next/link";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/access/actor";
import { type ListPageProps, readAddress } from "@/lib/core/listing";
import { SERVING_SORTS, type ServingSummary } from "@/lib/features/serving/schemas";
import { api, currentUser } from "@/lib/web/api";
import { ServingStatus } from "./_components/serving-status";

export const metadata = { title: "Serving" };

function rowOf(serving: ServingSummary) {
  const end = serving.finishedAt ?? serving.slurm?.endsAt;
  const cells = [
    <Link key="name" prefetch={false} href={`/admin/serving/${serving.id}`} className="link">
      {serving.name}
    </Link>,
    serving.cluster.name,
    serving.owner,
    serving.gpus,
    <ServingStatus key="status" serving={serving} />,
    end && <Time key="end" value={end} />,
  ];
  return { key: serving.id, cells };
}

export default async function ServingsPage({ searchParams }: ListPageProps) {
  const query = readAddress(await searchParams, SERVING_SORTS);
  const { servings, total } = await api.serving.list(query);
  const isEmpty = total === 0 && !query.search;
  const serve = can(await currentUser(), "training:manage") && (
    <ButtonLink href="/admin/serving/new" icon={<Plus />}>
      Serve a model
    </ButtonLink>
  );
  return (
    <>
      <PageHeader
        title="Serving"
        description="Models that run on a cluster for a limited time. Each keeps its scores when its job ends."
        actions={!isEmpty && serve}
      />
      <List
        list={{ ...query, sorts: SERVING_SORTS, total }}
        of="served models"
        empty={<EmptyState icon={<RadioTower />} title="Nothing has been served yet" action={serve} />}
      >
        <Card flush>
          <PlainTable
            text
            label="Served models"
            head={["Model", "Cluster", "Trainer", "GPUs", "Status", "Until"]}
            rows={servings.map(rowOf)}
          />
        </Card>
      </List>
    </>
  );
}
