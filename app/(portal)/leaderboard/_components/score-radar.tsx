import { PolarAngleAxis, PolarGrid, PolarRadiusAxis, Radar, RadarChart, ResponsiveContainer } from "recharts";
import { formatScore } from "@/lib/core/scoring/display";
import type { ChartProps, Series } from "./chart-series";

const LONGEST_LABEL = 22;

/** Recharts draws a missing score at the centre, where it would read as zero. This leaves a gap. */
function Outline({
  series: { model, color, dash, scores },
  points = [],
}: {
  series: Series;
  points?: { x: number; y: number }[];
}) {
  const complete = scores.every(Boolean);
  const path = [...points, ...points.slice(0, 1)].map(({ x, y }, step) => {
    if (!scores[step % scores.length]) return "";
    return `${scores[step - 1] ? "L" : "M"}${x},${y}`;
  });
  return (
    <g data-series={model.name}>
      <path
        d={path.join("")}
        stroke={color}
        strokeWidth={2}
        strokeDasharray={dash}
        fill={complete ? color : "none"}
        fillOpacity={0.06}
      />
      {points.map(({ x, y }, place) => {
        const score = scores[place];
        return (
          score && (
            // biome-ignore lint/suspicious/noArrayIndexKey: a point is its place on the chart
            <circle key={place} cx={x} cy={y} r={3.5} fill={color}>
              <title>{`${model.name}: ${formatScore("acc", score.value)}`}</title>
            </circle>
          )
        );
      })}
    </g>
  );
}

export function ScoreRadar({ tasks, series }: ChartProps) {
  const data = tasks.map(({ title, name }, place) => ({ label: title ?? name, place }));
  return (
    <ResponsiveContainer>
      <RadarChart data={data} outerRadius="84%">
        <PolarGrid stroke="var(--color-control)" strokeOpacity={0.4} />
        <PolarAngleAxis
          dataKey="label"
          tick={{ fill: "var(--color-body)", fontSize: 12 }}
          tickLine={false}
          tickSize={14}
          axisLine={false}
          tickFormatter={(label: string) =>
            label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label
          }
        />
        <PolarRadiusAxis
          angle={90}
          domain={[0, 1]}
          tickCount={5}
          axisLine={false}
          tick={({ x, y, payload }) => (
            <text x={x + 5} y={y + 12} fontSize={10} fill="var(--color-muted)">
              {payload.value ? `${payload.value * 100}%` : ""}
            </text>
          )}
        />
        {series.map((one) => (
          <Radar
            key={one.model.id}
            dataKey={({ place }) => one.scores[place]?.value ?? 0}
            shape={<Outline series={one} />}
            isAnimationActive={false}
          />
        ))}
      </RadarChart>
    </ResponsiveContainer>
  );
}
