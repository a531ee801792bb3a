import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { PlainTable } from "@/components/ui/plain-table";
import { sum } from "@/lib/core/collections";
import { removalLines } from "@/lib/core/curation/recipe";
import { writeSeedTopics } from "@/lib/core/curation/seed-topics";
import { byLabel } from "@/lib/core/curation/selection";
import { figure, percent } from "@/lib/core/text/numbers";
import { type Curation, describeChoice, type Report } from "@/lib/features/curation/schemas";

interface ReportProps {
  curation: Curation;
  report: Report;
}

interface Group {
  name: string;
  source: number;
  selected: number;
}

function Bars({ source, selected }: Omit<Group, "name">) {
  return (
    <div aria-hidden className="ml-auto w-16 space-y-0.5 xl:w-40">
      <div className="h-1.5 rounded-r bg-series-1" style={{ width: percent(source) }} />
      <div className="h-1.5 rounded-r bg-series-2" style={{ width: percent(selected) }} />
    </div>
  );
}

const keyed = (colour: string, heading: string) => (
  <span key={heading} className="whitespace-nowrap">
    <span className={`mr-1.5 inline-block size-2 rounded-sm ${colour}`} />
    {heading}
  </span>
);

/** The source against the selection, in records and in shares. */
function MixTable({ noun, groups, bars }: { noun: string; groups: Group[]; bars?: boolean }) {
  const source = sum(groups.map((group) => group.source));
  const selected = sum(groups.map((group) => group.selected));
  const largest = Math.max(...groups.flatMap((group) => [group.source / source, group.selected / selected]));
  const rows = [...groups, { name: "Total", source, selected }].map((group, place) => {
    const [ofSource, ofSelected] = [group.source / source, group.selected / selected];
    const cells = [
      <span key="name" className="wrap-anywhere">
        {group.name}
      </span>,
      ...[figure(group.source), percent(ofSource), figure(group.selected), percent(ofSelected)],
    ];
    const drawn = place < groups.length && (
      <Bars key="bars" source={ofSource / largest} selected={ofSelected / largest} />
    );
    return { key: String(place), cells: bars ? [...cells, drawn] : cells };
  });
  const head = bars
    ? [noun, keyed("bg-series-1", "Source"), "Share", keyed("bg-series-2", "Selected"), "Share", "Compared"]
    : [noun, "Source", "Share", "Selected", "Share"];
  return <PlainTable label={`${noun}s`} head={head} rows={rows} />;
}

export function TopicsCard({ curation: { recipe }, report: { topics, distance } }: ReportProps) {
  const groups = topics.map(({ name, records, selected }) => ({
    name,
    source: sum(records),
    selected: sum(selected),
  }));
  const outliers = topics[0]?.id === -1 ? " Topic -1 holds the outliers." : "";
  return (
    <Card
      flush
      title="Topics"
      description={`${describeChoice(recipe)}, at a distance of ${distance.toFixed(3)} from the true mix.${outliers}`}
    >
      <MixTable noun="Topic" groups={groups} bars />
    </Card>
  );
}

export function LabelsCard({ curation: { recipe }, report: { labels, topics } }: ReportProps) {
  if (!labels) return null;
  const source = byLabel(topics.map(({ records }) => records));
  const selected = byLabel(topics.map((topic) => topic.selected));
  const groups = labels.map((name, at) => ({
    name: name || "(empty)",
    source: source[at] ?? 0,
    selected: selected[at] ?? 0,
  }));
  return (
    <Card flush title="Labels" description={`The values of the column ${recipe.label}.`}>
      <MixTable noun="Label" groups={groups} />
    </Card>
  );
}

export function FiltersCard({ curation: { recipe }, report: { read, removed } }: ReportProps) {
  const lines: [string, number][] = [
    ["Read", read],
    ...removalLines(removed, recipe.filters),
    ["Left", read - sum(Object.values(removed))],
  ];
  return (
    <Card flush title="Filters" description="A record counts under the first rule that drops it.">
      <PlainTable
        label="Filters"
        head={["Step", "Records"]}
        rows={lines.map(([step, count]) => ({ key: step, cells: [step, figure(count)] }))}
      />
    </Card>
  );
}

export function SettingsCard({ curation: { recipe, embeddings } }: { curation: Curation }) {
  const keywords = (
    <span className="whitespace-pre-line">{writeSeedTopics(recipe.seedTopics) || "None"}</span>
  );
  return (
    <Card title="Settings">
      <Facts
        facts={{
          Split: recipe.split,
          Text: recipe.text.join(", "),
          Embeddings: `${embeddings.model}, ${embeddings.serverId ? "on a server" : "built in"}`,
          "Most topics": recipe.maxTopics,
          "Random seed": recipe.seed,
          "Seed keywords": keywords,
        }}
      />
    </Card>
  );
}

export function ExamplesCard({ report: { topics } }: { report: Report }) {
  return (
    <Card
      flush
      title="Sample records"
      description="Up to three of each topic, drawn at random from the selection."
    >
      <div className="divide-y">
        {topics.map(({ id, name, words, examples }) => (
          <details key={id} open={id === 0} className="px-5 py-2.5">
            <summary className="wrap-anywhere cursor-pointer py-0.5 font-medium text-strong">{name}</summary>
            <p className="wrap-anywhere mt-1 text-muted text-xs">{words.join(", ")}</p>
            <ul className="mt-2 list-disc space-y-1.5 pl-5 empty:hidden">
              {[...new Set(examples)].map((text) => (
                <li key={text} className="wrap-anywhere whitespace-pre-line">
                  {text}
                </li>
              ))}
            </ul>
          </details>
        ))}
      </div>
    </Card>
  );
}
