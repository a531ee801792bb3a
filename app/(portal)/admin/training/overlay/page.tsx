import { CurveCharts } from "@/app/(portal)/admin/training/_components/curve-charts";
import { BACK_TO_TRAINING } from "@/app/(portal)/admin/training/_components/links";
import { Callout } from "@/components/ui/callout";
import { PageHeader } from "@/components/ui/page-header";
import { MOST_OVERLAID } from "@/lib/features/training/schemas";
import { api } from "@/lib/web/api";

export const metadata = { title: "Overlaid jobs" };

export default async function OverlayPage({
  searchParams,
}: {
  searchParams: Promise<{ job?: string | string[] }>;
}) {
  const ids = [(await searchParams).job ?? []].flat();
  const curves = await api.training.curves({ job: ids.slice(0, MOST_OVERLAID) });
  return (
    <>
      <PageHeader
        title="Overlaid jobs"
        back={BACK_TO_TRAINING}
        description="Losses compare only between jobs that share their data and tokenizer."
      />
      {ids.length > MOST_OVERLAID && (
        <Callout tone="warning">Only the first {MOST_OVERLAID} jobs are drawn.</Callout>
      )}
      {ids.length === 0 ? (
        <Callout>Tick some jobs in the list first.</Callout>
      ) : (
        <CurveCharts curves={curves} />
      )}
    </>
  );
}
