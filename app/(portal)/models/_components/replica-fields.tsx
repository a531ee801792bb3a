"use client";

import { useEffect, useState } from "react";
import { offeredModels } from "@/app/(portal)/servers/actions";
import { SelectField, TextField } from "@/components/ui/field";
import { UNREACHABLE } from "@/components/ui/use-action";
import type { ActionResult } from "@/lib/core/action-result";
import type { ServerSummary } from "@/lib/features/models/schemas";

const FIELD = { label: "Model on the server", name: "servedName", required: true };

function ServedNameField({ server, preferred }: { server: ServerSummary; preferred?: string | null }) {
  const [offer, setOffer] = useState<ActionResult<string[]>>();
  useEffect(() => {
    offeredModels({ id: server.id }).then(setOffer, () => setOffer({ error: UNREACHABLE }));
  }, [server.id]);

  if (!offer) {
    return (
      <SelectField {...FIELD} key="waiting">
        <option value="">Asking the server…</option>
      </SelectField>
    );
  }
  if (!offer.data?.length) {
    const hint = offer.data && "This server lists no models. Type the name that it knows yours by.";
    return <TextField {...FIELD} defaultValue={preferred ?? ""} hint={hint} error={offer.error?.message} />;
  }
  const isAdded = (name: string) => server.models.some(({ servedName }) => servedName === name);
  const first = offer.data.find((name) => name === preferred) ?? offer.data.find((name) => !isAdded(name));
  return (
    <SelectField {...FIELD} defaultValue={first}>
      {offer.data.map((name) => (
        <option key={name} value={name}>
          {isAdded(name) ? `${name} (already added)` : name}
        </option>
      ))}
    </SelectField>
  );
}

interface ReplicaFieldsProps {
  servers: ServerSummary[];
  serverId?: string;
  onServerChange: (id: string) => void;
  preferredName?: string | null;
}

/** A server, and one of the models that it lists. */
export function ReplicaFields({ servers, serverId, onServerChange, preferredName }: ReplicaFieldsProps) {
  const server = servers.find(({ id }) => id === serverId) ?? servers[0];
  return (
    <>
      <SelectField
        label="Server"
        name="serverId"
        value={server?.id}
        onChange={(event) => onServerChange(event.target.value)}
      >
        {servers.map(({ id, url }) => (
          <option key={id} value={id}>
            {url}
          </option>
        ))}
      </SelectField>
      {server && <ServedNameField key={server.id} server={server} preferred={preferredName} />}
    </>
  );
}

export const replicaIn = (form: FormData) => ({
  serverId: String(form.get("serverId")),
  servedName: String(form.get("servedName")),
});
