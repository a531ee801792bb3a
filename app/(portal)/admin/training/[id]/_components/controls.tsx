"use client";

import { Ban, CopyPlus, FlaskConical, Play, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { TRAINING } from "@/app/(portal)/admin/training/_components/links";
import { cancelJob, deleteJob, evaluateJob, resumeJob } from "@/app/(portal)/admin/training/actions";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DialogButton } from "@/components/ui/dialog";
import { CheckboxField, SelectField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { isLive } from "@/lib/core/jobs/progress";
import type { TrainingJob } from "@/lib/features/training/schemas";

function DeleteJob({ job: { id, folder }, abandon }: { job: TrainingJob; abandon: boolean }) {
  const router = useRouter();
  const warning = abandon ? " The cluster cannot be reached, so the job may still be running there." : "";
  return (
    <DialogButton
      variant="secondary"
      icon={<Trash2 />}
      label="Delete"
      title="Delete this job?"
      description={`Its log and curves are deleted.${warning}`}
    >
      {() => (
        <Form
          action={(form) => deleteJob({ id, abandon, files: form.has("files") })}
          onSuccess={() => router.push(TRAINING)}
        >
          {folder && !abandon && (
            <CheckboxField
              name="files"
              label="Also delete its folder on the cluster"
              hint="It holds the data, the checkpoints and any trained weights."
            />
          )}
          <div className="flex justify-end">
            <SubmitButton variant="danger">Delete the job</SubmitButton>
          </div>
        </Form>
      )}
    </DialogButton>
  );
}

export function Controls({ job }: { job: TrainingJob }) {
  const { id, state } = job;
  const live = isLive(job.progress.status);
  const abandon = state === "stopping" && job.slurm?.phase === "unreachable";
  return (
    <>
      {job.mayResume && (
        <ActionButton icon={<Play />} action={() => resumeJob({ id })}>
          Resume
        </ActionButton>
      )}
      <ButtonLink variant="secondary" icon={<CopyPlus />} href={`${TRAINING}/new?from=${id}`}>
        Start again with changes
      </ButtonLink>
      {live && state !== "stopping" && (
        <ConfirmButton
          icon={<Ban />}
          title="Cancel this job?"
          description="Its GPUs are released. Its checkpoints and answers stay, so you can resume it."
          confirmLabel="Cancel the job"
          action={() => cancelJob({ id })}
        >
          Cancel
        </ConfirmButton>
      )}
      {(!live || abandon) && <DeleteJob job={job} abandon={abandon} />}
    </>
  );
}

export function EvaluateOnBoard({
  job,
  boards,
}: {
  job: TrainingJob;
  boards: { id: string; name: string }[];
}) {
  return (
    <DialogButton
      variant="secondary"
      icon={<FlaskConical />}
      label="Evaluate on a board"
      title="Evaluate on a board"
      description="The model and its parent join the board, and are served for the runs that they lack there."
    >
      {(close) => (
        <Form
          action={(form) => evaluateJob({ id: job.id, board: String(form.get("board")) })}
          onSuccess={close}
        >
          <SelectField label="Board" name="board" defaultValue={job.request.board}>
            {boards.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </SelectField>
          <div className="flex justify-end">
            <SubmitButton>Evaluate</SubmitButton>
          </div>
        </Form>
      )}
    </DialogButton>
  );
}
