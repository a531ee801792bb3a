"use client";

import { Card } from "@/components/ui/card";
import { SelectField, TextField } from "@/components/ui/field";
import { counted } from "@/lib/core/text/numbers";
import type { ClusterChoice } from "@/lib/features/clusters/schemas";
import { bindFields, optionsOf, type Part } from "./bind-fields";
import type { Draft } from "./draft";

const GENERATIONS = { ampere: "Ampere or later", volta: "Older (V100, T4)" };
const SHARDINGS = {
  none: "None",
  "deepspeed-2": "DeepSpeed ZeRO-2",
  "deepspeed-3": "DeepSpeed ZeRO-3",
  fsdp: "FSDP",
};

export function ResourcesCard({ cluster, ...part }: Part<Draft["resources"]> & { cluster: ClusterChoice }) {
  const field = bindFields("recipe.resources.", part);
  const { maxNodes, gpusPerNode, maxHours } = cluster.limits;
  return (
    <Card
      title="Resources"
      description={`${cluster.name} allows ${counted(maxNodes, "node")} of ${counted(gpusPerNode, "GPU")} for ${counted(maxHours, "hour")}. A preset is cut to these limits.`}
    >
      <div className="grid grid-cols-2 gap-4 sm:grid-cols-4">
        <TextField label="Nodes" {...field("nodes")} />
        <TextField label="GPUs per node" {...field("gpusPerNode", "0 trains on processors.")} />
        <TextField label="GPU memory (GB)" {...field("gpuMemoryGb")} />
        <SelectField label="GPU generation" {...field("gpuGeneration")}>
          {optionsOf(GENERATIONS)}
        </SelectField>
        <SelectField label="Sharding" {...field("sharding")}>
          {optionsOf(SHARDINGS)}
        </SelectField>
        <TextField label="Processors per node" {...field("cpusPerNode")} />
        <TextField label="Node memory (GB)" {...field("memoryGb", "By default, the cluster's.")} />
        <TextField label="Time limit (minutes)" {...field("minutes")} />
      </div>
    </Card>
  );
}
