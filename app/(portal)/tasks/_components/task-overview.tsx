import Link from "next/link";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import type { TaskDetail } from "@/lib/features/tasks/schemas";
import { DownloadNow } from "./data-state";
import { supplyHref } from "./links";

interface Props {
  task: TaskDetail;
  manages: boolean;
}

const KINDS: Record<string, string> = {
  multiple_choice: "Multiple choice",
  generate_until: "Written answer",
  loglikelihood: "Likelihood of the key",
  loglikelihood_rolling: "Likelihood of a whole text",
};

export function WhatItNeeds({ task: { name, data, wanted, problem }, manages }: Props) {
  if (problem) {
    return (
      <Callout tone="danger" title="It does not load">
        {problem}
      </Callout>
    );
  }
  if (!wanted) return null;
  const actions = (
    <>
      {data === "hub" && <DownloadNow name={name} variant="secondary" />}
      <ButtonLink variant="secondary" href={supplyHref(wanted)}>
        Supply the data
      </ButtonLink>
    </>
  );
  return (
    <Callout tone={data === "hub" ? "info" : "warning"} action={manages && actions}>
      {data === "hub"
        ? "Its data is downloaded from the Hugging Face Hub on first use. On a closed network, supply it as a file."
        : `It needs a dataset named “${wanted.name}” with a split named “${wanted.split}”.`}
    </Callout>
  );
}

export function TaskFacts({ task, manages }: Props) {
  const dataLink = manages && task.datasetId && (
    <Link className="link" href={`/datasets/${task.datasetId}`}>
      {task.dataName}
    </Link>
  );
  return (
    <Card title="Details">
      <Facts
        facts={{
          Name: <span className="font-mono text-[13px]">{task.name}</span>,
          Kind:
            task.kind === "group" ? `Group of ${task.members.length} tasks` : KINDS[task.outputType ?? ""],
          Metrics: task.metrics.join(", "),
          Examples: task.shots,
          Data: dataLink || task.dataName,
          Rows: task.rows?.toLocaleString("en-US"),
          Tags: task.tags.join(", "),
          From: task.shipped ? "Shipped with MilBench" : "Added at this site",
        }}
      />
    </Card>
  );
}
