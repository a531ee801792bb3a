"use client";

import { Card } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Time } from "@/components/ui/time";
import { figure } from "@/lib/core/text/numbers";
import type { DatasetExposure } from "@/lib/features/datasets/schemas";

type Seen = { times: number; first: string; last: string };
type Event = DatasetExposure["events"][number];

const seenColumns = (counted: string): Column<Seen>[] => [
  { id: "times", header: counted, align: "right", cell: ({ times }) => figure(times) },
  { id: "first", header: "First", cell: ({ first }) => <Time value={first} /> },
  { id: "last", header: "Last", cell: ({ last }) => <Time value={last} /> },
];

const SERVERS: Column<DatasetExposure["servers"][number]>[] = [
  {
    id: "server",
    header: "Server",
    className: "wrap-anywhere font-medium text-strong",
    cell: ({ server }) => server,
  },
  { id: "models", header: "Models", className: "wrap-anywhere", cell: ({ models }) => models.join(", ") },
  ...seenColumns("Times"),
];

const PEOPLE: Column<DatasetExposure["people"][number]>[] = [
  { id: "who", header: "Person", className: "wrap-anywhere font-medium text-strong", cell: ({ who }) => who },
  { id: "way", header: "Did", cell: ({ way }) => (way === "view" ? "Viewed" : "Exported") },
  ...seenColumns("Times"),
];

const PLACES: Record<string, string> = {
  dataset: "the dataset",
  audit: "a question audit",
  answers: "a run's answers",
};

function describe({ action, details }: Event): string {
  const { through, server, model, user, right, version, closeHold } = details;
  const place = PLACES[String(through)] ?? `it through the ${through}`;
  const wordings: Record<string, string> = {
    "dataset.view": `Viewed ${place}`,
    "dataset.export": `Exported ${place}`,
    "dataset.send": `Sent it to ${model} on ${server}`,
    "dataset.import": `Imported ${version ? `version ${version}` : "it"}`,
    "dataset.grant": `Granted "${right}" to ${user}`,
    "dataset.withdraw": `Withdrew "${right}" from ${user}`,
    "dataset.hand-over": `Handed it over to ${user}`,
    "dataset.mark": `Marked it ${closeHold ? "close-hold" : "public"}`,
  };
  return wordings[action] ?? action;
}

const EVENTS: Column<Event>[] = [
  { id: "at", header: "When", cell: ({ at }) => <Time value={at} seconds /> },
  { id: "who", header: "Who", className: "wrap-anywhere", cell: ({ who }) => who },
  { id: "what", header: "What", className: "wrap-anywhere", cell: describe },
];

const None = ({ children }: { children: string }) => <p className="px-5 py-4 text-muted">{children}</p>;

export function ExposureTables({ exposure: { servers, people, events } }: { exposure: DatasetExposure }) {
  return (
    <>
      <Card flush title="Servers that received it" description="Those of judges included.">
        <DataTable
          label="Servers"
          columns={SERVERS}
          rows={servers}
          rowKey={({ server }) => server}
          empty={<None>No server has received it.</None>}
        />
      </Card>
      <Card flush title="People who viewed or exported it">
        <DataTable
          label="People"
          columns={PEOPLE}
          rows={people}
          rowKey={({ who, way }) => `${way} ${who}`}
          empty={<None>Nobody has, since it was imported.</None>}
        />
      </Card>
      <Card flush title="History" description="From the audit log, which cannot be changed.">
        <DataTable label="History" columns={EVENTS} rows={events} rowKey={({ id }) => String(id)} />
      </Card>
    </>
  );
}
