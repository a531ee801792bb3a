import { BACK_TO_SETS } from "@/app/(portal)/admin/training-sets/_components/links";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { PageHeader } from "@/components/ui/page-header";
import { Time } from "@/components/ui/time";
import { figure } from "@/lib/core/text/numbers";
import { describeRows, KIND_LABELS } from "@/lib/features/training-sets/schemas";
import { api } from "@/lib/web/api";
import { BuildProgress, DeleteSet } from "./_components/controls";
import { Downloads } from "./_components/downloads";
import { GateCard, RemovalsCard, SourcesCard } from "./_components/report-cards";
import { RowList } from "./_components/row-list";

export const metadata = { title: "Training set" };

interface SetPageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<{ split?: string; from?: string }>;
}

export default async function SetPage({ params, searchParams }: SetPageProps) {
  const set = await api.trainingSets.get(await params);
  const { split, from = "" } = await searchParams;
  const { id, report } = set;
  return (
    <>
      <PageHeader
        title={set.name}
        back={BACK_TO_SETS}
        badges={<Badge tone="neutral">{KIND_LABELS[set.kind]}</Badge>}
        description={
          <>
            {report && `${describeRows(report)}; about ${figure(report.tokens)} tokens. `}
            Made <Time value={set.createdAt} /> by {set.createdBy}
          </>
        }
        actions={
          <>
            <DeleteSet id={id} />
            {report && <ButtonLink href={`/admin/training/new?set=${id}`}>Train on it</ButtonLink>}
          </>
        }
      />
      {report ? (
        <>
          {report.notes.length > 0 && <Callout tone="warning">{report.notes.join("\n")}</Callout>}
          <div className="grid items-start gap-6 lg:grid-cols-2">
            <div className="min-w-0 space-y-6">
              <SourcesCard set={set} report={report} />
              <RemovalsCard report={report} />
            </div>
            <div className="min-w-0 space-y-6">
              <Downloads set={set} report={report} />
              <GateCard gate={report.gate} />
            </div>
          </div>
          <RowList
            id={id}
            report={report}
            split={split === "validation" ? split : "train"}
            from={/^\d{1,9}$/.test(from) ? Number(from) : 0}
          />
        </>
      ) : (
        <BuildProgress id={id} />
      )}
    </>
  );
}
