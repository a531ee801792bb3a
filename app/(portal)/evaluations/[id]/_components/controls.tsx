import { CircleStop, GitCompareArrows, Play, RotateCcw, Trophy } from "lucide-react";
import { useRouter } from "next/navigation";
import {
  cancelEvaluation,
  deleteEvaluation,
  resumeEvaluation,
  retryErrors,
} from "@/app/(portal)/evaluations/actions";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { isLive } from "@/lib/core/jobs/progress";
import type { EvaluationBrief } from "@/lib/features/evaluations/schemas";

export function Controls({
  evaluation: { id, status, runs },
  mayDelete,
}: {
  evaluation: EvaluationBrief;
  mayDelete: boolean;
}) {
  const router = useRouter();
  const live = isLive(status);
  const resumable =
    ["cancelled", "failed", "paused"].includes(status) ||
    (!live && runs.some((run) => run.status === "stopped"));
  const [one, other] = new Set(runs.filter((run) => run.status === "completed").map((run) => run.model.id));
  const sides = other ? `first=${id}:${one}&second=${id}:${other}` : `second=${id}:${one}`;
  return (
    <>
      {resumable && (
        <ActionButton icon={<Play />} action={() => resumeEvaluation({ id })}>
          Resume
        </ActionButton>
      )}
      {!live && runs.some((run) => run.unanswered > 0) && (
        <ActionButton
          variant={resumable ? "secondary" : "primary"}
          icon={<RotateCcw />}
          action={() => retryErrors({ id })}
        >
          Retry errors
        </ActionButton>
      )}
      {live && (
        <ConfirmButton
          icon={<CircleStop />}
          title="Cancel this evaluation?"
          description="The answers so far are kept, and you can resume it later."
          confirmLabel="Cancel evaluation"
          action={() => cancelEvaluation({ id })}
        >
          Cancel
        </ConfirmButton>
      )}
      {one && (
        <ButtonLink href={`/compare?${sides}`} variant="secondary" icon={<GitCompareArrows />}>
          Compare
        </ButtonLink>
      )}
      {one && (
        <ButtonLink href="/leaderboard" variant="secondary" icon={<Trophy />}>
          See the leaderboard
        </ButtonLink>
      )}
      {!live && mayDelete && (
        <ConfirmButton
          title="Delete this evaluation?"
          description="Its runs and answers go for good, and boards show each model's run before them."
          confirmLabel="Delete the evaluation"
          action={() => deleteEvaluation({ id })}
          onSuccess={() => router.push("/evaluations")}
        >
          Delete
        </ConfirmButton>
      )}
    </>
  );
}
