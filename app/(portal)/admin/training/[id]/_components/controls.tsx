"use client";

import { Ban, CopyPlus, Play, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { TRAINING } from "@/app/(portal)/admin/training/_components/links";
import { cancelJob, deleteJob, resumeJob } from "@/app/(portal)/admin/training/actions";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DialogButton } from "@/components/ui/dialog";
import { CheckboxField } from "@/components/ui/field";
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
