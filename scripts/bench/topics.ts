import fs from "node:fs";
import path from "node:path";
import { scratchFolder } from "@/e2e/support/scratch";
import { sum } from "@/lib/core/collections";
import { byLabel, type Counts } from "@/lib/core/curation/selection";
import { type Benchmark, type BenchSettings, type Finding, timeAndMemory } from "./benchmark";
import { type Measured, measure, median } from "./measure";
import { embeddingsOf, type Labelled, readBills, readMmlu, readSib } from "./topics-data";
import { asEmbedded, type Embedded, installed, paired, writeRecords } from "./topics-installation";

/** BERTopic is given every record, so for a comparison none may be dropped. */
const UNFILTERED = ["--keep-blanks", "--keep-duplicates", "--non-ascii", "keep"];

function entropy(counts: number[]): number {
  const total = sum(counts);
  return -sum(counts.map((count) => count && (count / total) * Math.log(count / total)));
}

/** Normalized mutual information, over the arithmetic mean of the entropies as in scikit-learn. */
function nmi(counts: Counts): number {
  const apart = entropy(counts.map(sum)) + entropy(byLabel(counts));
  return (2 * (apart - entropy(counts.flat()))) / apart;
}

const mean = (values: number[]) => sum(values) / values.length;

function describeScores(scores: number[]): string {
  const range =
    scores.length > 1 ? ` (${Math.min(...scores).toFixed(3)} to ${Math.max(...scores).toFixed(3)})` : "";
  return mean(scores).toFixed(3) + range;
}

/** `scores` has one NMI a seed, with the outliers as a topic or reassigned, whichever is better on average. */
async function bertopic(python: string, records: Embedded, file: string, seeds: number) {
  const vectors = path.join(scratchFolder(), "vectors.f32");
  fs.writeFileSync(vectors, records.vectors(0, records.count).values);
  const measured = await measure(python, [
    path.join(import.meta.dirname, "topics.py"),
    file,
    vectors,
    String(seeds),
  ]);
  const ways: Counts[][] = Object.values(JSON.parse(measured.stdout));
  const [scores = []] = ways.map((tables) => tables.map(nmi)).sort((a, b) => mean(b) - mean(a));
  return { ...measured, scores };
}

/** Curates with `runs` seeds, from the default on, and has BERTopic try `peerSeeds` in one process. */
async function compare(records: Embedded, settings: BenchSettings, peerSeeds: number) {
  const file = writeRecords(records);
  const curate = await installed(records, file);
  const runs = [];
  for (let run = 0; run < settings.runs; run++)
    runs.push(await curate(...UNFILTERED, "--seed", String(1234 + run)));
  const scores = runs.map(({ report }) => nmi(report.topics.map((topic) => topic.records)));
  const peer = settings.bertopic ? await bertopic(settings.bertopic, records, file, peerSeeds) : undefined;
  return { ours: { ...median(runs), scores }, peer };
}

function share(
  what: string,
  unit: "seconds" | "megabytes",
  most: number,
  ours: Measured,
  peer: Measured,
): Finding {
  const part = ours[unit] / peer[unit];
  return { what, measured: part.toFixed(3), target: `at most ${most.toFixed(3)}`, met: part <= most };
}

const embedded = async (records: Labelled[]) => asEmbedded(records, await embeddingsOf(records));

/** Agreement with the labels and, on MMLU, the cost of all of `milbench curate` once the embeddings exist. */
export const topics: Benchmark = async (settings) => {
  const findings: Finding[] = [];
  // These come first, so that BERTopic has compiled its code before it is timed.
  for (const [name, read] of [
    ["US bills", readBills],
    ["SIB-200", readSib],
  ] as const) {
    const { ours, peer } = await compare(await embedded(read(settings.data)), settings, settings.runs);
    const least = peer && mean(peer.scores) - 0.01;
    const goal = least ? { target: `at least ${least.toFixed(3)}`, met: mean(ours.scores) >= least } : {};
    findings.push({ what: `NMI, ${name}`, measured: describeScores(ours.scores), ...goal });
    if (peer) findings.push({ what: "  BERTopic", measured: describeScores(peer.scores) });
  }
  const { ours, peer } = await compare(await embedded(readMmlu(settings.data)), settings, 1);
  const met = mean(ours.scores) >= 0.52;
  findings.push({ what: "NMI, MMLU", measured: describeScores(ours.scores), target: "at least 0.520", met });
  if (peer) findings.push({ what: "  BERTopic", measured: describeScores(peer.scores) });
  findings.push({ what: "MMLU, from process start", measured: timeAndMemory(ours) });
  if (!peer) return findings;
  return findings.concat(
    { what: "  BERTopic", measured: timeAndMemory(peer) },
    share("  Part of BERTopic's time", "seconds", 1 / 3, ours, peer),
    share("  Part of BERTopic's memory", "megabytes", 1 / 4, ours, peer),
  );
};

async function manyRecords({ data }: BenchSettings, count: number): Promise<Embedded> {
  const questions = readMmlu(data);
  return paired(questions, await embeddingsOf(questions), count);
}

export const topicsLarge: Benchmark = async (settings) => {
  const { ours, peer } = await compare(await manyRecords(settings, 100_000), { ...settings, runs: 1 }, 1);
  const describe = (side: typeof ours) => `${timeAndMemory(side)}, NMI ${describeScores(side.scores)}`;
  const findings: Finding[] = [{ what: "100,000 records", measured: describe(ours) }];
  if (!peer) return findings;
  return findings.concat(
    { what: "  BERTopic", measured: describe(peer) },
    share("  Part of BERTopic's time", "seconds", 1 / 10, ours, peer),
  );
};

/** Filters, topics, names, selection and the stored dataset, with PostgreSQL's memory counted. */
export const topicsMillion: Benchmark = async (settings) => {
  const records = await manyRecords(settings, 1_000_000);
  const curate = await installed(records, writeRecords(records));
  const first = await curate();
  const again = await curate("--selection", "round-robin", "--balance-labels");
  const met = first.seconds < 60 && first.megabytes < 1024;
  return [
    {
      what: "10,000 of a million, after embedding",
      measured: timeAndMemory(first),
      target: "under 60 s, 1 GB",
      met,
    },
    { what: "Another selection", measured: timeAndMemory(again) },
  ];
};
