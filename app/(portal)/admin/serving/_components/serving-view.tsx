"use client";

import { Square, Trash2 } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { readLog, removeServing, stopServing } from "@/app/(portal)/admin/serving/actions";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Facts } from "@/components/ui/facts";
import { followEvents, type StreamTrouble } from "@/components/ui/follow-events";
import { PageHeader } from "@/components/ui/page-header";
import { TextBlock } from "@/components/ui/text-block";
import { Time } from "@/components/ui/time";
import { isOver, type ServingSummary } from "@/lib/features/serving/schemas";
import { ServingStatus } from "./serving-status";

function useServing(first: ServingSummary) {
  const [live, setLive] = useState<StreamTrouble & { serving: ServingSummary }>({ serving: first });
  const { id } = first;
  const over = isOver(live.serving.status);
  useEffect(() => {
    if (over) return;
    return followEvents<ServingSummary>(
      `/api/v1/servings/${id}/events`,
      (serving) => setLive({ serving }),
      (trouble) => setLive(({ serving }) => ({ serving, ...trouble })),
    );
  }, [id, over]);
  return live;
}

function Actions({ serving: { id, status, model }, trains }: { serving: ServingSummary; trains: boolean }) {
  const router = useRouter();
  if (status === "stopping") return null;
  return isOver(status) ? (
    <>
      <ConfirmButton
        icon={<Trash2 />}
        title="Delete this record?"
        description="The model, its scores and its weights stay."
        confirmLabel="Delete the record"
        action={() => removeServing({ id })}
        onSuccess={() => router.push("/admin/serving")}
      >
        Delete
      </ConfirmButton>
      {trains && <ButtonLink href={`/admin/serving/new?again=${id}`}>Serve again</ButtonLink>}
    </>
  ) : (
    <>
      <ConfirmButton
        icon={<Square />}
        title="Stop serving this model?"
        description="Its GPUs are released and its scores stay. Work that is using it waits until it is served again."
        confirmLabel="Stop serving"
        action={() => stopServing({ id })}
      >
        Stop
      </ConfirmButton>
      {trains && model && (
        <>
          <ButtonLink variant="secondary" href="/chat">
            Chat
          </ButtonLink>
          <ButtonLink href={`/evaluations/new?model=${model.id}`}>Evaluate</ButtonLink>
        </>
      )}
    </>
  );
}

function Log({ id }: { id: string }) {
  const [text, setText] = useState<string>();
  const read = (
    <ActionButton variant="secondary" action={() => readLog({ id })} onSuccess={(log) => setText(log.text)}>
      Read the log
    </ActionButton>
  );
  return (
    <Card title="Log" actions={read}>
      {text === undefined ? (
        <p className="text-muted">
          Only administrators can read it, and only if the server never became ready.
        </p>
      ) : (
        <TextBlock>{text || "It is empty."}</TextBlock>
      )}
    </Card>
  );
}

export function ServingView({
  first,
  trains,
  manages,
}: {
  first: ServingSummary;
  trains: boolean;
  manages: boolean;
}) {
  const { serving, refusal, reconnecting } = useServing(first);
  const { status, slurm, model, finishedAt } = serving;
  const until = !finishedAt && slurm?.endsAt;
  const tone = status === "failed" ? "danger" : slurm?.phase === "unreachable" ? "warning" : "neutral";
  return (
    <>
      <PageHeader
        back={{ href: "/admin/serving", label: "Serving" }}
        title={serving.name}
        badges={<ServingStatus serving={serving} />}
        actions={<Actions {...{ serving, trains }} />}
      />
      <div role="status">
        <Callout tone={refusal ? "danger" : tone}>
          {refusal ??
            (reconnecting ? "Reconnecting to the portal…" : serving.message) ??
            (status === "stopping" ? "Releasing its GPUs." : "Working on it.")}
        </Callout>
      </div>
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <Card title="Model">
          <Facts
            facts={{
              Model: model && (
                <Link className="link" href={`/models/${model.id}`}>
                  {model.name}
                </Link>
              ),
              Weights: serving.weights,
              Checksum: serving.checksum && <span className="font-mono text-[13px]">{serving.checksum}</span>,
              Trainer: serving.owner,
            }}
          />
        </Card>
        <Card title="Job">
          <Facts
            facts={{
              Cluster: serving.cluster.name,
              GPUs: serving.gpus,
              "Slurm job": serving.slurmId,
              "Slurm's state":
                slurm?.phase === "unknown" || slurm?.phase === "unreachable"
                  ? slurm.phase
                  : slurm?.state && [slurm.state, slurm.reason].filter(Boolean).join(", "),
              Node: slurm?.node,
              Asked: <Time value={serving.createdAt} />,
              "Time limit": `${serving.minutes} min`,
              "Served until": until && <Time value={until} />,
              Ended: finishedAt && <Time value={finishedAt} />,
            }}
          />
        </Card>
      </div>
      {manages && (status === "starting" || status === "failed") && <Log id={serving.id} />}
    </>
  );
}
