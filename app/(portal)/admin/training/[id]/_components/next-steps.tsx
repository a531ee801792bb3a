"use client";

import { FlaskConical, Server } from "lucide-react";
import { useRouter } from "next/navigation";
import { evaluateJob, serveModel } from "@/app/(portal)/admin/training/actions";
import { DialogButton } from "@/components/ui/dialog";
import { SelectField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { TrainingJob } from "@/lib/features/training/schemas";

export function ServeAgain({ job: { name, cluster, weights, servingGpus } }: { job: TrainingJob }) {
  const router = useRouter();
  if (!weights || servingGpus === null) return null;
  const wish = { name, clusterId: cluster.id, weights: weights.path, gpus: servingGpus };
  return (
    <DialogButton
      variant="secondary"
      icon={<Server />}
      label="Serve it for chat"
      title="Serve this model"
      description="While it is served you can chat with it, evaluate it, or use it as a generator or judge."
    >
      {() => (
        <Form
          action={(form) => serveModel({ ...wish, minutes: Number(form.get("minutes")) })}
          onSuccess={({ id }) => router.push(`/admin/serving/${id}`)}
        >
          <TextField label="Minutes" name="minutes" type="number" defaultValue={60} />
          <div className="flex justify-end">
            <SubmitButton>Serve</SubmitButton>
          </div>
        </Form>
      )}
    </DialogButton>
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
