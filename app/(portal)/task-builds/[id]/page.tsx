import { draftsHref } from "@/app/(portal)/review/_components/review-href";
import { BuildControls, BuildProgress } from "@/app/(portal)/task-builds/_components/controls";
import { BACK_TO_BUILDS } from "@/app/(portal)/task-builds/_components/links";
import { ShortcutsCard } from "@/app/(portal)/task-builds/_components/shortcuts-card";
import { evaluateHref, taskHref } from "@/app/(portal)/tasks/_components/links";
import { GeneratedBadge } from "@/components/scores/generated-badge";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { Time } from "@/components/ui/time";
import { FORMS } from "@/lib/core/task-building/forms";
import { explainShortfall } from "@/lib/core/task-building/report";
import { listSome } from "@/lib/core/text/lists";
import { counted } from "@/lib/core/text/numbers";
import type { BuildDetail } from "@/lib/features/task-building/schemas";
import { api } from "@/lib/web/api";

export const metadata = { title: "Built task" };

function Details({ build }: { build: BuildDetail }) {
  const { corpus, reservedOnly, documents, generator, judge, seed, createdAt, createdBy } = build;
  return (
    <Card title="Details">
      <Facts
        facts={{
          Corpus: `${corpus}, ${reservedOnly ? "reserved documents" : "all documents"}`,
          Documents: listSome(documents, 20),
          Generator: generator,
          Judge: judge,
          Seed: seed,
          Started: (
            <>
              <Time value={createdAt} /> by {createdBy}
            </>
          ),
        }}
      />
    </Card>
  );
}

function Writing({ writing: { tried, passed, rejections } }: BuildDetail) {
  const rows = rejections.map(({ reason, attempts }) => ({ key: reason, cells: [reason, attempts] }));
  const summary = `${passed} of ${counted(tried, "question")} passed. Each has up to three attempts.`;
  if (rows.length === 0) return <Card title="Writing">{summary}</Card>;
  return (
    <Card flush title="Writing" description={summary}>
      <PlainTable label="Rejections" head={["Reason for rejection", "Attempts"]} rows={rows} />
    </Card>
  );
}

export default async function BuildPage({ params }: { params: Promise<{ id: string }> }) {
  const build = await api.taskBuilds.get(await params);
  const { name, form, made, drafts, shortcuts } = build;
  const shortfall = explainShortfall(build);
  return (
    <>
      <PageHeader
        title={name}
        back={BACK_TO_BUILDS}
        badges={<GeneratedBadge />}
        description={`${FORMS[form].label}. ${FORMS[form].asks}`}
        actions={
          <>
            <BuildControls build={build} />
            {build.hasTask && (
              <>
                <ButtonLink variant="secondary" href={taskHref(name)}>
                  Open the task
                </ButtonLink>
                <ButtonLink href={evaluateHref(name)}>Evaluate</ButtonLink>
              </>
            )}
          </>
        }
      />
      {made === null && (
        <Card>
          <BuildProgress build={build} />
        </Card>
      )}
      {shortfall && <Callout tone="warning">{shortfall}</Callout>}
      {form === "exam" && made !== null && (
        <Callout
          action={
            <ButtonLink variant="secondary" href={draftsHref(name)}>
              Review drafts
            </ButtonLink>
          }
        >
          {`Of ${counted(made, "draft")}: ${drafts.waiting} to review, ${drafts.approved} approved, ${drafts.rejected} rejected, ${drafts.added} in the task.`}
        </Callout>
      )}
      <div className={`grid items-start gap-6 ${shortcuts ? "lg:grid-cols-[3fr_2fr]" : ""}`}>
        {shortcuts && <ShortcutsCard report={shortcuts} />}
        <div className="min-w-0 space-y-6">
          <Details build={build} />
          {build.writing.tried > 0 && <Writing {...build} />}
        </div>
      </div>
    </>
  );
}
