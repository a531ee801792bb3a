import { Card } from "@/components/ui/card";
import { sum } from "@/lib/core/collections";
import { figure } from "@/lib/core/text/numbers";
import type { Report } from "@/lib/features/curation/schemas";

const [WIDTH, HEIGHT] = [520, 400];
/** The part of the map that the circles of one kind cover together. */
const INK = 0.17;
const LARGEST_RADIUS = 70;

export function TopicMap({ topics }: { topics: Report["topics"] }) {
  const [records, selected] = [
    sum(topics.flatMap((topic) => topic.records)),
    sum(topics.flatMap((topic) => topic.selected)),
  ];
  const circles = topics.flatMap(({ point, ...topic }) =>
    point
      ? { ...topic, point, source: sum(topic.records) / records, taken: sum(topic.selected) / selected }
      : [],
  );
  const largest = Math.sqrt(Math.max(...circles.flatMap(({ source, taken }) => [source, taken])));
  const scale = Math.min(Math.sqrt((INK * WIDTH * HEIGHT) / Math.PI), LARGEST_RADIUS / largest);
  const margin = scale * largest + 4;
  const along = (part: number, length: number) => (margin + part * (length - 2 * margin)).toFixed(1);
  return (
    <Card
      title="Topic map"
      description="Topics that are alike lie near each other. A disc's area is the topic's share of the source, and a ring's its share of the selection."
    >
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label="Map of the topics, whose sizes are in the table of topics"
      >
        {circles.map(({ id, name, point: [x, y], source, taken, ...counts }) => (
          <g key={id} transform={`translate(${along(x, WIDTH)} ${along(y, HEIGHT)})`}>
            <title>{`${name}: ${figure(sum(counts.selected))} of ${figure(sum(counts.records))}`}</title>
            <circle r={(scale * Math.sqrt(source)).toFixed(1)} className="fill-series-1/25" />
            <circle
              r={(scale * Math.sqrt(taken)).toFixed(1)}
              className="fill-none stroke-series-2"
              strokeWidth={1.5}
            />
            <text
              textAnchor="middle"
              dominantBaseline="central"
              className="fill-strong font-medium text-[13px]"
            >
              {id}
            </text>
          </g>
        ))}
      </svg>
    </Card>
  );
}
