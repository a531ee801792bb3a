import { Download } from "lucide-react";
import { CurveCharts } from "@/app/(portal)/admin/training/_components/curve-charts";
import { BACK_TO_TRAINING } from "@/app/(portal)/admin/training/_components/links";
import { StateBadge } from "@/app/(portal)/admin/training/_components/state-badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { TextBlock } from "@/components/ui/text-block";
import { Time } from "@/components/ui/time";
import { isLive } from "@/lib/core/jobs/progress";
import { api } from "@/lib/web/api";
import { ByHand } from "./_components/by-hand";
import { Controls } from "./_components/controls";
import { FailureCard, SlurmCard } from "./_components/job-cards";
import { LiveProgress, LogView } from "./_components/live";
import { ModelCard } from "./_components/model-card";

export const metadata = { title: "Training job" };

export default async function JobPage({ params }: { params: Promise<{ id: string }> }) {
  const job = await api.training.get(await params);
  const { id, request, weights } = job;
  const [curves, log] = await Promise.all([api.training.curves({ job: id }), api.training.tail({ id })]);
  const live = isLive(job.progress.status);
  const wholeLog = (
    <ButtonLink
      download
      href={`/api/v1/training/${id}/log`}
      variant="secondary"
      size="sm"
      icon={<Download />}
    >
      Whole log
    </ButtonLink>
  );
  return (
    <>
      <PageHeader
        title={job.name}
        back={BACK_TO_TRAINING}
        badges={<StateBadge state={job.state} />}
        description={
          <>
            Started <Time value={job.createdAt} /> by {job.createdBy}
          </>
        }
        actions={<Controls job={job} />}
      />
      {live ? (
        <LiveProgress id={id} revision={job.revision} progress={job.progress} />
      ) : (
        <FailureCard job={job} />
      )}
      {request.byHand && !weights && job.progress.status === "completed" && <ByHand id={id} />}
      {weights && <ModelCard job={job} />}
      {curves.length > 0 && <CurveCharts curves={curves} />}
      {log.length > 0 && (
        <Card title="Log" description="Its last lines, without the progress bars." actions={wholeLog}>
          <LogView text={log.join("\n")} />
        </Card>
      )}
      <SlurmCard job={job} />
      <Card title="Configuration">
        <Tabs
          tabs={job.files.map(({ path, text }) => ({
            label: path,
            content: <TextBlock>{text}</TextBlock>,
          }))}
        />
      </Card>
    </>
  );
}
