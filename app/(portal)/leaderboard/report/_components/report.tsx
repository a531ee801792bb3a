import { modelFacts } from "@/app/(portal)/leaderboard/_components/model-facts";
import { shownAverages } from "@/app/(portal)/leaderboard/_components/shown-averages";
import { Headline } from "@/components/scores/headline";
import { IntervalBar } from "@/components/scores/interval-bar";
import { ModelName } from "@/components/scores/model-name";
import { Score } from "@/components/scores/score";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { PrintButton } from "@/components/ui/print-button";
import { Time } from "@/components/ui/time";
import { formatScore, VERDICT_WORDING } from "@/lib/core/scoring/display";
import { counted } from "@/lib/core/text/numbers";
import { type BoardView, marksOfAverage, type Standings } from "@/lib/features/boards/schemas";
import manifest from "@/package.json";
import { Method } from "./method";
import { TaskSection } from "./task-section";

function Ranking({ standings: { tasks, rows, references } }: { standings: Standings }) {
  const averages = shownAverages(tasks);
  const shown = tasks.filter(({ hidden }) => !hidden);
  const ends = rows.flatMap(({ average }) => (average ? [average.low, average.high] : []));
  if (ends.length === 0) return null;
  const scale = {
    low: Math.floor(Math.min(...ends) * 20) / 20,
    high: Math.ceil(Math.max(...ends) * 20) / 20,
  };
  const ofModels = rows.map((row) => ({
    key: row.model.id,
    value: row.average?.value,
    cells: [
      <div key="model">
        <ModelName model={row.model} />
        {marksOfAverage(shown, row, "average").map(({ kind }) => (
          <p key={kind} className="font-normal text-warn text-xs">
            {VERDICT_WORDING[kind].label}
          </p>
        ))}
      </div>,
      <span key="rank" className="whitespace-nowrap">
        {row.rank ? `${row.rank}${row.tied ? ", tied" : ""}` : "Not ranked"}
      </span>,
      row.average && <IntervalBar key="bar" score={row.average} scale={scale} />,
      ...averages.map(({ key }) => (row[key] ? <Score key={key} metric="acc" score={row[key]} /> : "–")),
    ],
  }));
  const ofReferences = references
    .filter((row) => averages.some(({ key }) => row[key] !== null))
    .map((row) => ({
      key: `${row.kind}:${row.name}`,
      value: row.average,
      cells: [
        <i key="name" className="font-normal text-muted">
          {row.name}
        </i>,
        null,
        null,
        ...averages.map(({ key }) => (row[key] === null ? "–" : formatScore("acc", row[key]))),
      ],
    }));
  const range = `Average, from ${Math.round(scale.low * 100)} to ${Math.round(scale.high * 100)}%`;
  return (
    <Card
      flush
      title="Ranking"
      description="Below each score is its 95% interval."
      className="break-inside-avoid"
    >
      <PlainTable
        label="Ranking"
        head={[
          "Model",
          "Rank",
          range,
          ...averages.map(({ label, tasks }) => (
            <>
              {label}
              <span className="block font-normal">{counted(tasks.length, "task")}</span>
            </>
          )),
        ]}
        rows={[...ofModels, ...ofReferences].sort((a, b) => (b.value ?? -1) - (a.value ?? -1))}
      />
    </Card>
  );
}

interface ReportProps {
  title: string;
  description?: string;
  back: string;
  standings: Standings;
  view: BoardView;
}

export function Report({ title, description, back, standings, view }: ReportProps) {
  const shown = standings.tasks.filter(({ hidden }) => !hidden);
  const hidden = standings.tasks.filter((task) => task.hidden).map((task) => task.title ?? task.name);
  const filters = [
    hidden.length > 0 && `Left out of this report: ${hidden.join(", ")}.`,
    view.kind && `Only ${view.kind} models are shown.`,
    view.maxSize && `Only models known to have up to ${view.maxSize} billion parameters are shown.`,
  ].filter((filter) => typeof filter === "string");
  return (
    <>
      <PageHeader
        title={`${title}: evaluation report`}
        back={{ href: back, label: "Leaderboard" }}
        description={
          <>
            {description && <p>{description}</p>}
            Made on <Time value={new Date().toISOString()} /> with MilBench {manifest.version}
          </>
        }
        actions={<PrintButton />}
      />
      <Headline text={standings.headline.text} warnings={[...standings.headline.warnings, ...filters]} />
      <Ranking standings={standings} />
      <Card flush title="Models" className="break-inside-avoid">
        <PlainTable
          text
          label="Models"
          head={["Model", "Kind", "Size", "Licence", "Context", "Hosting", "Speed"]}
          rows={standings.rows.map(({ model, facts }) => ({
            key: model.id,
            cells: [
              <ModelName key="model" model={model} />,
              model.kind,
              ...Object.values(modelFacts(facts)).map((fact) => fact ?? "–"),
            ],
          }))}
        />
      </Card>
      {shown.map((task, place) => (
        <TaskSection key={task.name} task={task} place={place} standings={standings} />
      ))}
      <Method tasks={shown} />
    </>
  );
}
