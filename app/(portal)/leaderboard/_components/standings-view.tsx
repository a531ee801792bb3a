"use client";

import dynamic from "next/dynamic";
import { Headline } from "@/components/scores/headline";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { ModelKindMark } from "@/components/ui/model-kind-mark";
import { counted } from "@/lib/core/text/numbers";
import type { Standings } from "@/lib/features/boards/schemas";
import { type BoardPlace, BoardToolbar } from "./board-toolbar";
import { ScoreChart } from "./score-chart";
import { StandingsTable } from "./standings-table";
import { TaskChooser } from "./task-chooser";
import { useView } from "./use-view";

// Thousands of cells, far down the page: the browser draws them after the table has arrived.
const SubjectHeatMap = dynamic(async () => (await import("./subject-heat-map")).SubjectHeatMap, {
  ssr: false,
});

export function StandingsView({ standings, ...place }: BoardPlace & { standings: Standings }) {
  const view = useView();
  const averaged = standings.tasks.filter((task) => task.averaged);
  const ranked = standings.rows.filter(({ rank }) => rank !== null).length;
  const someUnranked = averaged.length > 0 && ranked < standings.rows.length;
  return (
    <div className="space-y-6" aria-busy={view.pending}>
      <Headline {...standings.headline} />
      <BoardToolbar standings={standings} view={view} {...place} />
      {someUnranked && ranked <= standings.rows.length / 2 && (
        <Callout tone="neutral">
          Ranked: {ranked} of {counted(standings.rows.length, "model")}. The others lack a score in some task,
          which you can leave out under{" "}
          <a href="#tasks-shown" className="link">
            Tasks shown
          </a>
          .
        </Callout>
      )}
      <Card flush>
        <StandingsTable standings={standings} view={view} />
        <div className="flex flex-wrap gap-x-5 gap-y-1.5 border-t px-5 py-3 text-muted text-xs">
          <ModelKindMark kind="base" labelled />
          <ModelKindMark kind="fine-tuned" labelled />
          <p>
            Each score is the model's latest completed run, above its 95% interval. A rank counts only the
            models that are significantly better.
            {someUnranked &&
              ` A model is ranked only when it has a score in each of the ${counted(averaged.length, "averaged task")}.`}
          </p>
        </div>
      </Card>
      <div className="grid items-start gap-6 xl:grid-cols-[1fr_26rem]">
        {averaged.length > 0 && <ScoreChart tasks={averaged} rows={standings.rows} />}
        <TaskChooser tasks={standings.tasks} view={view} />
      </div>
      {standings.heatMap && standings.rows.length > 0 && (
        <SubjectHeatMap heatMap={standings.heatMap} tasks={standings.tasks} view={view} />
      )}
    </div>
  );
}
