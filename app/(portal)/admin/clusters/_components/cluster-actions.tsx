"use client";

import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { clearCluster, removeCluster, withdrawClearance } from "@/app/(portal)/admin/clusters/actions";
import { ConfirmButton } from "@/components/ui/confirm-button";
import type { ClusterSummary } from "@/lib/features/clusters/schemas";

export function ClearanceButton({ cluster: { id, name, cleared, definition } }: { cluster: ClusterSummary }) {
  return cleared ? (
    <ConfirmButton
      title={`Withdraw the clearance of ${name}?`}
      description="The models served there get no more close-hold questions."
      confirmLabel="Withdraw it"
      action={() => withdrawClearance({ id })}
    >
      Withdraw clearance
    </ConfirmButton>
  ) : (
    <ConfirmButton
      destructive={false}
      title={`Clear ${name} for close-hold questions?`}
      description="They will go to every model that MilBench serves there. You vouch that the serving command logs no requests, that the cluster's staff and network may handle them, and that no trainer can sign in to this account."
      confirmLabel="Clear the cluster"
      action={() => clearCluster({ id, host: definition.host })}
    >
      Clear for close-hold
    </ConfirmButton>
  );
}

export function RemoveCluster({ id, name }: Pick<ClusterSummary, "id" | "name">) {
  const router = useRouter();
  return (
    <ConfirmButton
      icon={<Trash2 />}
      title={`Remove ${name}?`}
      description="Its key and its record of served models are removed. Models keep their scores, and files on the cluster stay."
      confirmLabel="Remove the cluster"
      action={() => removeCluster({ id })}
      onSuccess={() => router.push("/admin/clusters")}
    >
      Remove
    </ConfirmButton>
  );
}
