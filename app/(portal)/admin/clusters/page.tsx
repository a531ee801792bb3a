import { Network, Plus } from "lucide-react";
import Link from "next/link";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { api } from "@/lib/web/api";
import { ClusterState, describeLimits } from "./_components/cluster-state";

export const metadata = { title: "Clusters" };

export default async function ClustersPage({ searchParams }: ListPageProps) {
  const clusters = await api.clusters.list();
  const { list, rows } = pageOf(clusters, await searchParams, {
    text: ({ name, definition }) => [name, definition.host],
    sorts: {
      name: ({ name }) => name,
      host: ({ definition }) => definition.host,
      state: ({ state }) => state,
    },
  });
  const register = (
    <ButtonLink href="/admin/clusters/new" icon={<Plus />}>
      Register a cluster
    </ButtonLink>
  );
  return (
    <>
      <PageHeader
        title="Clusters"
        description="The Slurm clusters on which trainers fine-tune and serve models."
        actions={clusters.length > 0 && register}
      />
      <List
        list={list}
        of="clusters"
        empty={
          <EmptyState icon={<Network />} title="No clusters yet" action={register}>
            You need an account on its login node, and a folder that its nodes share.
          </EmptyState>
        }
      >
        <Card flush>
          <PlainTable
            text
            label="Clusters"
            head={["Name", "Host", "Largest job", "State", "Close-hold"]}
            rows={rows.map(({ id, name, definition, limits, state, cleared }) => ({
              key: id,
              cells: [
                <Link key="name" prefetch={false} href={`/admin/clusters/${id}`} className="link">
                  {name}
                </Link>,
                definition.host,
                describeLimits(limits),
                <ClusterState key="state" state={state} />,
                <Badge key="cleared" tone={cleared ? "success" : "neutral"}>
                  {cleared ? "Cleared" : "Not cleared"}
                </Badge>,
              ],
            }))}
          />
        </Card>
      </List>
    </>
  );
}
