import { Card } from "@/components/ui/card";
import { formatScore } from "@/lib/core/scoring/display";
import { counted } from "@/lib/core/text/numbers";
import type { BoardTask, HeatMap } from "@/lib/features/boards/schemas";
import type { View } from "./use-view";

/** Past this much of the brand colour, text on a cell loses its contrast. */
const DEEPEST = 50;

const points = (share: number) => Math.round(share * 100);

export function SubjectHeatMap({
  heatMap,
  tasks,
  view,
}: {
  heatMap: HeatMap;
  tasks: BoardTask[];
  view: View;
}) {
  const titleOf = (name: string) => tasks.find((task) => task.name === name)?.title ?? name;
  const values = heatMap.subjects.flatMap(({ scores }) => scores.flatMap((score) => score?.value ?? []));
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const shade = (value: number) =>
    `color-mix(in srgb, var(--color-brand) ${Math.round((DEEPEST * (value - least)) / (most - least || 1))}%, var(--color-surface))`;
  return (
    <Card
      flush
      title={`${titleOf(heatMap.task)} by subject`}
      description={`A stronger blue is a higher score; below each is its 95% interval.${heatMap.leftOut ? ` Left out as small: ${counted(heatMap.leftOut, "subject")}.` : ""}`}
      actions={
        heatMap.tasks.length > 1 && (
          <select
            aria-label="Task shown by subject"
            className="control print:hidden"
            value={view.get("subjects") || heatMap.task}
            onChange={(event) => view.set("subjects", event.target.value)}
          >
            {heatMap.tasks.map((name) => (
              <option key={name} value={name}>
                {titleOf(name)}
              </option>
            ))}
          </select>
        )
      }
    >
      <section
        aria-label="Subjects"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll the table
        tabIndex={0}
        className="isolate max-h-[36rem] overflow-auto rounded-b-lg print:max-h-none"
      >
        <table aria-label="Scores by subject" className="w-full text-xs tabular-nums">
          <thead className="sticky top-0 z-10 bg-surface text-muted">
            <tr>
              <th scope="col" className="sticky left-0 bg-surface px-5 py-2 text-left align-bottom">
                Subject
              </th>
              {heatMap.models.map(({ id, name }) => (
                <th
                  key={id}
                  scope="col"
                  className="wrap-anywhere min-w-20 px-1 py-2 text-center align-bottom"
                >
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {heatMap.subjects.map(({ name, n, scores }) => (
              <tr key={name} className="border-t">
                <th
                  scope="row"
                  className="wrap-anywhere sticky left-0 min-w-48 bg-surface bg-clip-padding px-5 py-1 text-left font-medium text-strong"
                >
                  {name.replaceAll("_", " ")}
                  <span className="block font-normal text-muted">{counted(n, "question")}</span>
                </th>
                {scores.map((score, at) => (
                  <td
                    key={heatMap.models[at]?.id}
                    className="whitespace-nowrap p-1 text-center text-strong"
                    style={score ? { background: shade(score.value) } : undefined}
                  >
                    <b className="block">{score ? formatScore("acc", score.value) : "–"}</b>
                    {score?.low !== undefined &&
                      score.high !== undefined &&
                      `${points(score.low)} to ${points(score.high)}`}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </Card>
  );
}
