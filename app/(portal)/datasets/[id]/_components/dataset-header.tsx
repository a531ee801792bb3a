import { Download, Filter, FlaskConical, Plus } from "lucide-react";
import { Marking } from "@/app/(portal)/datasets/_components/marking";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { LinkTabs } from "@/components/ui/tabs";
import type { DatasetDetail } from "@/lib/features/datasets/schemas";

export function DatasetHeader({ dataset, tab }: { dataset: DatasetDetail; tab: string }) {
  const { id, name, isBank, task, may } = dataset;
  const tabs = [
    { label: "Overview", path: "", open: true },
    { label: isBank ? "Questions" : "Rows", path: "/rows", open: may.questions },
    { label: "Rights", path: "/rights", open: may.manage },
    { label: "Exposure", path: "/exposure", open: may.manage },
  ];
  return (
    <>
      <PageHeader
        title={name}
        back={{ href: "/datasets", label: "Datasets" }}
        badges={<Marking closeHold={dataset.closeHold} />}
        actions={
          <>
            {may.export && (
              <ButtonLink
                download
                href={`/api/v1/datasets/${id}/export`}
                variant="secondary"
                icon={<Download />}
              >
                Export
              </ButtonLink>
            )}
            {may.manage && (
              <ButtonLink
                href={`/datasets/new?${new URLSearchParams({ name, existing: "append" })}`}
                variant="secondary"
                icon={<Plus />}
              >
                {isBank ? "Add an exam" : "Add rows"}
              </ButtonLink>
            )}
            {(may.manage || !dataset.closeHold) && (
              <ButtonLink href={`/curation/new?dataset=${id}`} variant="secondary" icon={<Filter />}>
                Curate
              </ButtonLink>
            )}
            {task && may.scores && (
              <ButtonLink href={`/evaluations/new?${new URLSearchParams({ task })}`} icon={<FlaskConical />}>
                Evaluate
              </ButtonLink>
            )}
          </>
        }
      />
      <LinkTabs
        label="Dataset"
        tabs={tabs
          .filter(({ open }) => open)
          .map(({ label, path }) => ({ label, href: `/datasets/${id}${path}`, current: path === tab }))}
      />
    </>
  );
}
