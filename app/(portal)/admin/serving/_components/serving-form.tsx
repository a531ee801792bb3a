"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { startServing } from "@/app/(portal)/admin/serving/actions";
import { SelectField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ClusterChoice } from "@/lib/features/clusters/schemas";
import type { KnownWeights } from "@/lib/features/serving/schemas";

interface ServingFormProps {
  clusters: ClusterChoice[];
  parents: { id: string; name: string }[];
  known: KnownWeights[];
  given?: KnownWeights & { minutes?: number; gpus?: number };
}

export function ServingForm({ clusters, parents, known, given }: ServingFormProps) {
  const router = useRouter();
  const [clusterId, setClusterId] = useState(given?.clusterId);
  const cluster = clusters.find(({ id }) => id === clusterId) ?? clusters[0];
  if (!cluster) return null;
  const { gpusPerNode, maxServingHours } = cluster.limits;

  const start = (form: FormData) =>
    startServing({
      clusterId: cluster.id,
      weights: String(form.get("weights")),
      name: String(form.get("name")).trim() || undefined,
      parentId: String(form.get("parentId")) || null,
      gpus: Number(form.get("gpus")),
      minutes: Number(form.get("minutes")),
    });

  return (
    <Form action={start} onSuccess={({ id }) => router.push(`/admin/serving/${id}`)}>
      <SelectField
        label="Cluster"
        name="clusterId"
        value={cluster.id}
        onChange={({ target }) => setClusterId(target.value)}
        hint={
          cluster.cleared
            ? "Cleared for close-hold tasks."
            : "Not cleared: models served here get public tasks only."
        }
      >
        {clusters.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      <TextField
        label="Weights"
        name="weights"
        required
        list="known-weights"
        defaultValue={given?.weights}
        hint="A folder on the cluster, or a Hugging Face name such as mistralai/Mistral-7B-v0.1. The list offers your models there."
      />
      <datalist id="known-weights">
        {known
          .filter((model) => model.clusterId === cluster.id)
          .map(({ id, weights, name }) => (
            <option key={id} value={weights} label={name} />
          ))}
      </datalist>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="Minutes"
          name="minutes"
          type="number"
          required
          defaultValue={given?.minutes ?? 60}
          hint={`At most ${maxServingHours * 60}, loading included.`}
        />
        {gpusPerNode > 0 && (
          <TextField
            label="GPUs"
            name="gpus"
            type="number"
            required
            defaultValue={given?.gpus ?? 1}
            hint={`At most ${gpusPerNode}.`}
          />
        )}
      </div>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="Model name"
          name="name"
          defaultValue={given?.name}
          hint="Weights that you have served before keep their name and scores."
        />
        <SelectField label="Fine-tuned from" name="parentId">
          <option value="">Nothing: it is a base model</option>
          {parents.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </SelectField>
      </div>
      <SubmitButton>Serve the model</SubmitButton>
    </Form>
  );
}
