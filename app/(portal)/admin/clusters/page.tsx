import { Network, Plus } from "lucide-react";
import Link from "next/link";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { api } from "@/lib/web/api";
import { ClusterState, describeLimits } from "./_components/cluster-state";

export const metadata = { title: "Clusters" };

export default async function ClustersPage() {
  const clusters = await api.clusters.list();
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
      <Card flush>
        {clusters.length === 0 ? (
          <EmptyState icon={<Network />} title="No clusters yet" action={register}>
            You need an account on its login node, and a folder that its nodes share.
          </EmptyState>
        ) : (
          <PlainTable
            text
            label="Clusters"
            head={["Name", "Host", "Largest job", "State", "Close-hold"]}
            rows={clusters.map(({ id, name, definition, limits, state, cleared }) => ({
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
        )}
      </Card>
    </>
  );
}
