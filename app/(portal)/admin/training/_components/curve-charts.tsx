"use client";

import { CartesianGrid, Line, LineChart, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";
import { Card } from "@/components/ui/card";
import type { Metric } from "@/lib/core/training/read-log";
import type { Curve } from "@/lib/features/training/schemas";

const TITLES: Record<Metric, string> = {
  loss: "Loss",
  validationLoss: "Validation loss",
  learningRate: "Learning rate",
};
const DASHES = [undefined, "8 3", "2 3", "8 3 2 3"];
const TICKS = { fill: "var(--color-muted)", fontSize: 12 };

const short = (value: number) =>
  value !== 0 && Math.abs(value) < 0.01 ? value.toExponential(1) : String(Number(value.toPrecision(4)));

/** A job's stage looks the same in every chart. */
function linesOf(curves: Curve[]) {
  const keyOf = ({ job, stage }: Curve) => `${job.id} ${stage}`;
  const keys = [...new Set(curves.map(keyOf))];
  return curves.map((curve) => {
    const place = keys.indexOf(keyOf(curve));
    const staged = curves.some(({ job, stage }) => job.id === curve.job.id && stage > 1);
    return {
      ...curve,
      key: keyOf(curve),
      name: staged ? `${curve.job.name}, stage ${curve.stage}` : curve.job.name,
      stroke: `var(--color-series-${(place % 8) + 1})`,
      strokeDasharray: DASHES[place % DASHES.length],
    };
  });
}

function Chart({ title, lines }: { title: string; lines: ReturnType<typeof linesOf> }) {
  return (
    <figure aria-label={title} className="min-w-0">
      <figcaption className="mb-2 font-medium text-strong">{title}</figcaption>
      <div aria-hidden className="h-52">
        <ResponsiveContainer>
          <LineChart margin={{ top: 6, right: 12 }}>
            <CartesianGrid stroke="var(--color-line)" vertical={false} />
            <XAxis dataKey="step" type="number" domain={[0, "dataMax"]} allowDecimals={false} tick={TICKS} />
            <YAxis
              dataKey="value"
              domain={[lines[0]?.metric === "learningRate" ? 0 : "auto", "auto"]}
              width={52}
              tickFormatter={short}
              tick={TICKS}
            />
            <Tooltip
              formatter={short}
              labelFormatter={(step) => `Step ${step}`}
              contentStyle={{ background: "var(--color-surface)", borderColor: "var(--color-line)" }}
            />
            {lines.map(({ key, name, points, stroke, strokeDasharray }) => (
              <Line
                key={key}
                {...{ name, stroke, strokeDasharray }}
                data={points}
                dataKey="value"
                strokeWidth={2}
                dot={points.length < 15 && { r: 2.5, fill: stroke, strokeDasharray: "none" }}
                isAnimationActive={false}
              />
            ))}
          </LineChart>
        </ResponsiveContainer>
      </div>
      <ul className="mt-2 space-y-0.5 text-xs">
        {lines.map(({ key, name, points, stroke, strokeDasharray }) => (
          <li key={key} className="flex items-center gap-2">
            <svg aria-hidden="true" width={22} height={4} className="shrink-0">
              <line x2={22} y1={2} y2={2} strokeWidth={2} {...{ stroke, strokeDasharray }} />
            </svg>
            <span className="min-w-0 grow truncate">{name}</span>
            <span className="whitespace-nowrap text-muted tabular-nums">
              {short(points.at(-1)?.value ?? 0)} at step {points.at(-1)?.step}
            </span>
          </li>
        ))}
      </ul>
    </figure>
  );
}

export function CurveCharts({ curves }: { curves: Curve[] }) {
  const lines = linesOf(curves);
  return (
    <Card title="Curves" description={curves.length === 0 && "They appear with the first step."}>
      <div className="grid gap-x-6 gap-y-8 lg:auto-cols-fr lg:grid-flow-col">
        {Object.entries(TITLES).map(([metric, title]) => {
          const own = lines.filter((line) => line.metric === metric);
          return own.length > 0 && <Chart key={metric} title={title} lines={own} />;
        })}
      </div>
    </Card>
  );
}
