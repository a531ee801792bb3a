"use client";

import { KeyRound, ShieldCheck } from "lucide-react";
import Link from "next/link";
import { askClearance, clearServer, removeServer, withdrawClearance } from "@/app/(portal)/servers/actions";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Time } from "@/components/ui/time";
import type { ServerSummary } from "@/lib/features/models/schemas";
import { EditServer } from "./server-dialogs";

const SMALL = { variant: "ghost", size: "sm" } as const;

function Clearance({ server: { approved, clearance, request } }: { server: ServerSummary }) {
  if (!approved) return <Badge tone="warning">Awaiting approval</Badge>;
  if (!clearance)
    return request ? <Badge tone="warning">Clearance requested</Badge> : <Badge>Not cleared</Badge>;
  return (
    <>
      <Badge tone="success" icon={<ShieldCheck />}>
        Cleared
      </Badge>
      <p className="wrap-anywhere mt-1 text-muted text-xs">
        {clearance.by}, <Time value={clearance.at} dateOnly />
      </p>
    </>
  );
}

function AdministratorActions({ server }: { server: ServerSummary }) {
  const { id, url } = server;
  return (
    <div className="flex flex-wrap items-start justify-end">
      <ButtonLink {...SMALL} href={`/models/new?server=${id}`}>
        Add a model
      </ButtonLink>
      {server.clearance ? (
        <ConfirmButton
          title={`Withdraw the clearance of ${url}?`}
          description="It gets no more close-hold questions, even from evaluations that are running."
          confirmLabel="Withdraw it"
          {...SMALL}
          action={() => withdrawClearance({ id })}
        >
          Withdraw clearance
        </ConfirmButton>
      ) : (
        <ActionButton {...SMALL} action={() => clearServer({ id, url })}>
          Clear: it keeps no logs
        </ActionButton>
      )}
      <EditServer server={server} />
      <ConfirmButton
        {...SMALL}
        title={`Remove ${url}?`}
        description="Its key and clearance are removed with it. All results stay."
        confirmLabel="Remove the server"
        action={() => removeServer({ id })}
      >
        Remove
      </ConfirmButton>
    </div>
  );
}

function EvaluatorActions({ server: { id, clearance, request } }: { server: ServerSummary }) {
  if (clearance || request) return null;
  return (
    <ActionButton {...SMALL} action={() => askClearance({ id })}>
      Ask for clearance
    </ActionButton>
  );
}

export function ServerTable({ servers, manages }: { servers: ServerSummary[]; manages: boolean }) {
  const Actions = manages ? AdministratorActions : EvaluatorActions;
  const columns: Column<ServerSummary>[] = [
    {
      id: "url",
      header: "Server",
      className: "min-w-52",
      cell: ({ url, hasKey }) => (
        <>
          <span className="wrap-anywhere font-medium text-strong">{url}</span>
          {hasKey && (
            <p className="mt-1 flex items-center gap-1 text-muted text-xs">
              <KeyRound className="size-3" /> Key stored
            </p>
          )}
        </>
      ),
    },
    {
      id: "models",
      header: "Models",
      className: "min-w-36",
      cell: ({ models }) => (
        <ul className="wrap-anywhere space-y-0.5">
          {models.length === 0 && <li className="text-muted">None yet</li>}
          {models.map(({ id, name }) => (
            <li key={id}>
              <Link className="link" href={`/models/${id}`}>
                {name}
              </Link>
            </li>
          ))}
        </ul>
      ),
    },
    { id: "clearance", header: "Close-hold", cell: (server) => <Clearance server={server} /> },
    {
      id: "actions",
      header: <span className="sr-only">Actions</span>,
      align: "right",
      cell: (server) => <Actions server={server} />,
    },
  ];
  return <DataTable label="Servers" columns={columns} rows={servers} rowKey={({ id }) => id} />;
}
