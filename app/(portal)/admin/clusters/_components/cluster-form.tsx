"use client";

import { useRouter } from "next/navigation";
import { addCluster, updateCluster } from "@/app/(portal)/admin/clusters/actions";
import { Card } from "@/components/ui/card";
import { CheckboxField, SelectField, TextAreaField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import {
  type ClusterDefinition,
  type ClusterInput,
  type ClusterSummary,
  clusterDefinition,
} from "@/lib/features/clusters/schemas";
import { AccessFields } from "./access-fields";

const BLANK = { ...clusterDefinition.parse({ name: "-", workFolder: "/-" }), name: "", workFolder: "" };
const THIRDS = "grid gap-4 sm:grid-cols-3";

/** Each field is read as the kind of value that its default is. Only numbers default to null. */
function definitionIn(form: FormData): ClusterInput {
  const values = Object.entries({ ...BLANK, privateKey: "" }).map(([name, usual]) => {
    const typed = String(form.get(name) ?? "");
    if (typeof usual === "boolean") return [name, form.has(name)];
    return [name, typeof usual === "string" ? typed : typed === "" ? null : Number(typed)];
  });
  return Object.fromEntries(values);
}

export function ClusterForm({ cluster }: { cluster?: ClusterSummary }) {
  const router = useRouter();
  const given = cluster?.definition ?? BLANK;
  const text = (name: keyof ClusterDefinition) => ({ name, defaultValue: String(given[name] ?? "") });
  const number = (name: keyof ClusterDefinition) => ({ ...text(name), type: "number" });

  return (
    <Form
      className="max-w-4xl space-y-6"
      action={(form) =>
        cluster ? updateCluster({ ...definitionIn(form), id: cluster.id }) : addCluster(definitionIn(form))
      }
      onSuccess={({ id }) => router.push(`/admin/clusters/${id}`)}
    >
      <AccessFields given={given} hasKey={Boolean(cluster?.publicKey)} />
      <Card title="Jobs" description="Leave empty whatever the cluster does not ask for.">
        <div className="space-y-4">
          <TextField
            label="Work folder"
            {...text("workFolder")}
            required
            placeholder="/scratch/milbench"
            hint="On a disk that the login node and the compute nodes share."
          />
          <div className={THIRDS}>
            <TextField label="Account" {...text("account")} />
            <TextField label="Partition" {...text("partition")} />
            <TextField label="QOS" {...text("qos")} />
            <SelectField label="GPU syntax" {...text("gpuSyntax")}>
              <option value="gres">--gres=gpu:N</option>
              <option value="gpus-per-node">--gpus-per-node=N</option>
              <option value="gpus">--gpus=N</option>
            </SelectField>
            <TextField label="GPU type" {...text("gpuType")} placeholder="Any" />
            <TextField label="Seconds between queries" {...number("pollSeconds")} step="any" required />
            <TextField label="Processors a node" {...number("cpusPerNode")} placeholder="Slurm's default" />
            <TextField label="Memory a node (GB)" {...number("memoryGb")} placeholder="Slurm's default" />
          </div>
          <TextAreaField
            label="Extra directives"
            {...text("extraDirectives")}
            mono
            rows={2}
            placeholder="--constraint=a100"
            hint="One a line."
          />
          <TextAreaField
            label="Preamble"
            {...text("preamble")}
            mono
            rows={3}
            placeholder={"module load cuda\nsource /opt/axolotl/bin/activate"}
            hint="Bash that runs first in every job. Trainers can read it, so keep secrets in a file that it reads."
          />
          <TextField
            label="Wrapper"
            {...text("wrapper")}
            placeholder="apptainer exec --nv --bind /scratch /images/axolotl.sif"
            hint="The words that go before each training command."
          />
        </div>
      </Card>
      <Card title="Limits" description="The most that a trainer may ask for.">
        <div className="space-y-4">
          <div className={THIRDS}>
            <TextField label="Nodes a job" {...number("maxNodes")} required />
            <TextField label="GPUs a node" {...number("gpusPerNode")} required />
            <TextField label="Memory a GPU (GB)" {...number("gpuMemoryGb")} placeholder="Unknown" />
            <TextField label="Hours of training" {...number("maxHours")} required />
            <TextField label="Hours of serving" {...number("maxServingHours")} required />
          </div>
          <CheckboxField
            label="The GPUs are Ampere or later"
            name="modernGpus"
            defaultChecked={given.modernGpus}
            hint="bf16 and flash attention need that. A V100 is older."
          />
          <CheckboxField
            label="Jobs can download from Hugging Face"
            name="reachesHub"
            defaultChecked={given.reachesHub}
          />
        </div>
      </Card>
      <Card title="Serving">
        <TextAreaField
          label="Serving command"
          {...text("serveCommand")}
          mono
          rows={7}
          required
          hint="Bash that runs after the preamble, with the MILBENCH_ variables set. It must demand the key, log no requests, and run no code that comes with a model."
        />
      </Card>
      <SubmitButton>{cluster ? "Save" : "Register the cluster"}</SubmitButton>
    </Form>
  );
}
