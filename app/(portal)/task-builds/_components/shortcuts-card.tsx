import { IntervalBar } from "@/components/scores/interval-bar";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { PlainTable } from "@/components/ui/plain-table";
import { describeInterval, judgeShortcuts } from "@/lib/core/task-building/report";
import type { ShortcutReport } from "@/lib/core/task-building/shortcuts";
import { counted, percent } from "@/lib/core/text/numbers";
import { attempt } from "@/lib/web/action";
import { api } from "@/lib/web/api";
import { buildHref } from "./links";

export function ShortcutsCard({ report, actions }: { report: ShortcutReport; actions?: React.ReactNode }) {
  const { tone, text } = judgeShortcuts(report);
  return (
    <Card
      flush
      title="Shortcuts"
      description={`What a rule that understands nothing scores on the ${counted(report.questions, "question")}. The dashed line is chance.`}
      actions={actions}
    >
      <div className="px-5 pt-4 pb-2">
        <Callout tone={tone}>{text}</Callout>
      </div>
      <PlainTable
        label="Shortcuts"
        head={["Shortcut", "Score", "95% interval", "From 0% to 100%"]}
        rows={report.shortcuts.map((one) => ({
          key: one.name,
          cells: [
            one.name,
            percent(one.value),
            <span key="interval" className="whitespace-nowrap">
              {describeInterval(one)}
            </span>,
            <IntervalBar key="bar" score={one} scale={{ low: 0, high: 1 }} mark={report.chance} />,
          ],
        }))}
      />
    </Card>
  );
}

/** For a task's page. A copy or a curated selection has no build of its own, and shows nothing. */
export async function BuiltShortcuts({ name }: { name: string }) {
  const { data: build } = await attempt(api.taskBuilds.get, { id: name });
  if (!build?.hasTask || !build.shortcuts) return null;
  const link = (
    <ButtonLink variant="secondary" size="sm" href={buildHref(build.id)}>
      How it was built
    </ButtonLink>
  );
  return <ShortcutsCard report={build.shortcuts} actions={link} />;
}
