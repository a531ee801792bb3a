"use client";

import { Plus } from "lucide-react";
import { useState } from "react";
import { addReplica, removeReplica } from "@/app/(portal)/models/actions";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DialogButton } from "@/components/ui/dialog";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ModelSummary, ServerSummary } from "@/lib/features/models/schemas";
import { ReplicaFields, replicaIn } from "./replica-fields";

function AddReplica({ model, servers }: { model: ModelSummary; servers: ServerSummary[] }) {
  const [serverId, setServerId] = useState<string>();
  return (
    <DialogButton
      variant="secondary"
      size="sm"
      icon={<Plus />}
      label="Add a replica"
      title="Add a replica"
      description="It is probed first, and refused if its weights evidently differ."
    >
      {(close) => (
        <Form action={(form) => addReplica({ id: model.id, ...replicaIn(form) })} onSuccess={close}>
          <ReplicaFields
            {...{ servers, serverId }}
            onServerChange={setServerId}
            preferredName={model.reference}
          />
          <SubmitButton>Probe and add</SubmitButton>
        </Form>
      )}
    </DialogButton>
  );
}

interface ReplicasProps {
  model: ModelSummary;
  servers: ServerSummary[];
  manages: boolean;
}

export function Replicas({ model, servers, manages }: ReplicasProps) {
  const spare = servers.filter(({ approved, url }) => approved && !model.urls.includes(url));
  return (
    <Card
      flush
      title="Replicas"
      description="The servers that share this model's questions."
      actions={spare.length > 0 && <AddReplica model={model} servers={spare} />}
    >
      <ul aria-label="Replicas" className="divide-y">
        {model.replicas.length === 0 && <li className="px-5 py-3 text-muted">It has no server.</li>}
        {model.replicas.map(({ serverId, url, servedName, cleared, problem }) => (
          <li key={serverId} className="flex flex-wrap items-center gap-3 px-5 py-3">
            <div className="wrap-anywhere min-w-0 flex-1 basis-64">
              <p className="font-medium text-strong">{url}</p>
              <p className="text-muted text-xs">Served as {servedName}</p>
              {problem && <p className="mt-1 text-bad">{problem}</p>}
            </div>
            <Badge tone={cleared ? "success" : "neutral"}>{cleared ? "Cleared" : "Not cleared"}</Badge>
            {manages && model.replicas.length > 1 && (
              <ConfirmButton
                title={`Stop using ${url}?`}
                description="The other replicas take over its questions. The server stays registered."
                confirmLabel="Stop using it"
                variant="ghost"
                size="sm"
                action={() => removeReplica({ id: model.id, serverId })}
              >
                Stop using
              </ConfirmButton>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
