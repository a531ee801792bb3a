"use client";

import { useRouter } from "next/navigation";
import { approveServer, clearServer, declineRequest } from "@/app/(portal)/servers/actions";
import { ActionButton } from "@/components/ui/action-button";
import { ConfirmButton } from "@/components/ui/confirm-button";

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
      <ConfirmButton
        title={`Decline the request for ${url}?`}
        description={
          kind === "approval"
            ? "The proposed server is removed, with its key."
            : "The server stays, and is not cleared."
        }
        confirmLabel="Decline the request"
        size="sm"
        action={() => declineRequest({ id })}
      >
        Decline
      </ConfirmButton>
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
