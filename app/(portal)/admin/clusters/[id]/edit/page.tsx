import { ClusterForm } from "@/app/(portal)/admin/clusters/_components/cluster-form";
import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/web/api";

export const metadata = { title: "Edit a cluster" };

export default async function EditClusterPage({ params }: { params: Promise<{ id: string }> }) {
  const cluster = await api.clusters.get(await params);
  return (
    <>
      <PageHeader
        back={{ href: `/admin/clusters/${cluster.id}`, label: cluster.name }}
        title={`Edit ${cluster.name}`}
        description="Another host, port or user withdraws its clearance. Jobs that are queued or running keep their settings."
      />
      <ClusterForm cluster={cluster} />
    </>
  );
}
