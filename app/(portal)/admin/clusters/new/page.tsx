import { ClusterForm } from "@/app/(portal)/admin/clusters/_components/cluster-form";
import { PageHeader } from "@/components/ui/page-header";
import { requirePage } from "@/lib/web/api";

export const metadata = { title: "Register a cluster" };

export default async function NewClusterPage() {
  await requirePage("clusters:manage");
  return (
    <>
      <PageHeader
        back={{ href: "/admin/clusters", label: "Clusters" }}
        title="Register a cluster"
        description="MilBench signs in only after you have confirmed the host's fingerprint, on the next page."
      />
      <ClusterForm />
    </>
  );
}
