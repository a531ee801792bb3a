import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { TextBlock } from "@/components/ui/text-block";
import { Time } from "@/components/ui/time";
import type { TrainingJob } from "@/lib/features/training/schemas";

export function FailureCard({ job: { failure, progress, state } }: { job: TrainingJob }) {
  if (!failure) return state === "failed" && <Callout tone="danger">{progress.message}</Callout>;
  return (
    <Callout tone={state === "unknown" ? "warning" : "danger"} title={failure.cause}>
      {failure.advice}
      {failure.lines.length > 0 && <TextBlock className="mt-2">{failure.lines.join("\n")}</TextBlock>}
    </Callout>
  );
}

export function SlurmCard({ job: { slurm, slurmId, cluster, base, folder, attempt } }: { job: TrainingJob }) {
  const stale = slurm?.phase === "unknown" || slurm?.phase === "unreachable";
  const reason = !stale && slurm?.reason !== "None" && slurm?.reason;
  return (
    <Card title="On the cluster">
      <Facts
        facts={{
          Cluster: cluster.name,
          "Slurm job": slurmId,
          [stale ? "Last state seen" : "Slurm's state"]: slurm?.state,
          "Slurm's reason": reason,
          Requeues: slurm?.restarts || null,
          Resumes: attempt - 1 || null,
          Began: slurm?.phase !== "pending" && slurm?.startedAt && <Time value={slurm.startedAt} />,
          [slurm?.phase === "ended" ? "Ended" : "Time limit"]: !stale &&
            slurm?.phase !== "pending" &&
            slurm?.endsAt && <Time value={slurm.endsAt} />,
          "Base model": base,
          Folder: folder,
        }}
      />
    </Card>
  );
}
