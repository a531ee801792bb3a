"use client";

import { useRouter } from "next/navigation";
import { approveServer, clearServer, declineRequest } from "@/app/(portal)/servers/actions";
import { ActionButton } from "@/components/ui/action-button";

export function RequestDecision({
  id,
  url,
  kind,
}: {
  id: string;
  url: string;
  kind: "approval" | "clearance";
}) {
  const router = useRouter();
  return (
    <div className="flex items-start gap-2">
      <ActionButton variant="secondary" size="sm" action={() => declineRequest({ id })}>
        Decline
      </ActionButton>
      {kind === "approval" ? (
        <ActionButton
          size="sm"
          action={() => approveServer({ id })}
          onSuccess={() => router.push(`/models/new?server=${id}`)}
        >
          Approve
        </ActionButton>
      ) : (
        <ActionButton size="sm" action={() => clearServer({ id, url })}>
          Clear: it keeps no logs
        </ActionButton>
      )}
    </div>
  );
}
