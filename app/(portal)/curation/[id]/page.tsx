import { Database, FlaskConical, Plus } from "lucide-react";
import Link from "next/link";
import { BACK_TO_CURATIONS } from "@/app/(portal)/curation/_components/links";
import { Marking } from "@/app/(portal)/datasets/_components/marking";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { PageHeader } from "@/components/ui/page-header";
import { Time } from "@/components/ui/time";
import { figure } from "@/lib/core/text/numbers";
import type { Curation, Report } from "@/lib/features/curation/schemas";
import { api } from "@/lib/web/api";
import { CurationProgress, DeleteCuration } from "./_components/controls";
import { ExamplesCard, FiltersCard, LabelsCard, SettingsCard, TopicsCard } from "./_components/report-cards";
import { SelectAgain } from "./_components/select-again";
import { TopicMap } from "./_components/topic-map";

export const metadata = { title: "Curation" };

function NextSteps({ report: { datasetId, task } }: { report: Report }) {
  return (
    <>
      <ButtonLink href={`/datasets/${datasetId}`} variant="secondary" icon={<Database />}>
        Open the dataset
      </ButtonLink>
      {task ? (
        <ButtonLink href={`/evaluations/new?${new URLSearchParams({ task })}`} icon={<FlaskConical />}>
          Evaluate
        </ButtonLink>
      ) : (
        <ButtonLink href="/tasks/new" icon={<Plus />}>
          Write a task
        </ButtonLink>
      )}
    </>
  );
}

function ReportView({ curation, report }: { curation: Curation; report: Report }) {
  return (
    <>
      {report.notes.length > 0 && <Callout>{report.notes.join("\n")}</Callout>}
      <TopicsCard curation={curation} report={report} />
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <div className="min-w-0 space-y-6">
          <TopicMap topics={report.topics} />
          <FiltersCard curation={curation} report={report} />
          <LabelsCard curation={curation} report={report} />
        </div>
        <div className="min-w-0 space-y-6">
          <SelectAgain key={curation.id} curation={curation} report={report} />
          <SettingsCard curation={curation} />
        </div>
      </div>
      <ExamplesCard report={report} />
    </>
  );
}

export default async function CurationPage({ params }: { params: Promise<{ id: string }> }) {
  const curation = await api.curation.get(await params);
  const { id, source, recipe, report } = curation;
  return (
    <>
      <PageHeader
        title={curation.name}
        back={BACK_TO_CURATIONS}
        badges={<Marking closeHold={source.closeHold} />}
        description={
          <>
            {figure(recipe.size)} records from{" "}
            <Link className="link underline" href={`/datasets/${source.id}`}>
              {source.name}
            </Link>
            , version {source.version}. Made <Time value={curation.createdAt} /> by {curation.createdBy}
          </>
        }
        actions={
          <>
            {curation.mayDelete && <DeleteCuration id={id} done={report !== null} />}
            {report && <NextSteps report={report} />}
          </>
        }
      />
      {report ? <ReportView curation={curation} report={report} /> : <CurationProgress curation={curation} />}
    </>
  );
}
