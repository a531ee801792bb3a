import { ClearanceButton, RemoveCluster } from "@/app/(portal)/admin/clusters/_components/cluster-actions";
import { ClusterState, describeLimits } from "@/app/(portal)/admin/clusters/_components/cluster-state";
import { ConnectionTest } from "@/app/(portal)/admin/clusters/_components/connection-test";
import { HostKey } from "@/app/(portal)/admin/clusters/_components/host-keys";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CopyField } from "@/components/ui/copy-field";
import { Facts } from "@/components/ui/facts";
import { PageHeader } from "@/components/ui/page-header";
import { Time } from "@/components/ui/time";
import { counted } from "@/lib/core/text/numbers";
import { api } from "@/lib/web/api";

export const metadata = { title: "Cluster" };

export default async function ClusterPage({ params }: { params: Promise<{ id: string }> }) {
  const cluster = await api.clusters.get(await params);
  const { id, name, definition, publicKey, clearance, usesSsh } = cluster;
  return (
    <>
      <PageHeader
        back={{ href: "/admin/clusters", label: "Clusters" }}
        title={name}
        badges={<ClusterState state={cluster.state} />}
        description={!usesSsh && "Trainers download each job as a bundle, and submit it by hand."}
        actions={
          <>
            <RemoveCluster {...{ id, name }} />
            <ButtonLink variant="secondary" href={`/admin/clusters/${id}/edit`}>
              Edit
            </ButtonLink>
          </>
        }
      />
      {usesSsh && (
        <>
          <Card title="Keys">
            <div className="space-y-5">
              {publicKey && (
                <CopyField
                  label="MilBench's public key"
                  value={publicKey}
                  hint={`Add it to ~/.ssh/authorized_keys for ${definition.user}${definition.jumpHost && ", and on the jump host too"}.`}
                />
              )}
              {cluster.hops.map((hop) => (
                <HostKey key={hop.hop} id={id} {...hop} />
              ))}
            </div>
          </Card>
          <ConnectionTest id={id} />
        </>
      )}
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <Card title="Settings">
          <Facts
            facts={{
              User: definition.user,
              "Work folder": definition.workFolder,
              Account: definition.account,
              Partition: definition.partition,
              QOS: definition.qos,
              "Largest job": describeLimits(cluster.limits),
              "Longest serving": usesSsh && counted(definition.maxServingHours, "hour"),
            }}
          />
        </Card>
        {usesSsh && (
          <Card title="Close-hold" actions={<ClearanceButton cluster={cluster} />}>
            {clearance ? (
              <p className="wrap-anywhere">
                Cleared by {clearance.by}, <Time value={clearance.at} dateOnly />. Models that MilBench serves
                here may be sent close-hold questions.
              </p>
            ) : (
              <p>Not cleared. Models that MilBench serves here are sent public tasks only.</p>
            )}
          </Card>
        )}
      </div>
    </>
  );
}
