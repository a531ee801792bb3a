import { sum } from "@/lib/core/collections";
import { type FilterRules, removalLines, type Selection } from "@/lib/core/curation/recipe";
import { ARMY_SEED_TOPICS, readSeedTopics } from "@/lib/core/curation/seed-topics";
import { Refusal } from "@/lib/core/errors";
import { figure, percent } from "@/lib/core/text/numbers";
import { type Curation, describeChoice, type Report } from "@/lib/features/curation/schemas";
import type { Api } from "@/lib/router";
import { findServer } from "./commands/server";
import { printJson, printTable, say } from "./output";
import { finishJob } from "./see-through";
import { withApi } from "./session";

interface CurateFlags {
  text: string[];
  size: number;
  name: string;
  selection?: Selection;
  balanceLabels?: boolean;
  label?: string;
  topics?: number;
  seed?: number;
  seedTopic?: string[];
  preset?: "army";
  nonAscii?: FilterRules["nonAscii"];
  keepBlanks?: boolean;
  keepDuplicates?: boolean;
  split?: string;
  task?: string;
  url?: string;
  model?: string;
  json?: boolean;
}

function printReport({ recipe }: Curation, { read, removed, topics, choices }: Report): void {
  const kept = read - sum(Object.values(removed));
  const shares = (records: number, selected: number) => [
    ...[figure(records), percent(records / kept)],
    ...[figure(selected), percent(selected / recipe.size)],
  ];
  const tables: [string[], string[][]][] = [
    [
      ["Filter", "Removed"],
      removalLines(removed, recipe.filters).map(([reason, count]) => [reason, figure(count)]),
    ],
    [
      ["Topic", "Source", "", "Selected", ""],
      [
        ...topics.map(({ name, records, selected }) => [name, ...shares(sum(records), sum(selected))]),
        ["Total", ...shares(kept, recipe.size)],
      ],
    ],
    [
      ["Selection", "Distance from the true mix"],
      choices.map((choice) => [describeChoice(choice), choice.distance.toFixed(3)]),
    ],
  ];
  for (const [header, rows] of tables) {
    printTable(header, rows);
    process.stdout.write("\n");
  }
}

async function embeddingsOf(api: Api, { url, model }: CurateFlags) {
  if (url && model) return { serverId: (await findServer(api, url)).id, model };
  if (url || model) throw new Refusal("invalid", "An embeddings server needs both --url and --model.");
  return undefined;
}

export async function curate(dataset: string, flags: CurateFlags): Promise<void> {
  const { text, size, name, selection, balanceLabels, label, seed, split, task } = flags;
  const curation = await withApi(async (api, session) => {
    const { id } = await api.curation.start({
      ...{ dataset, text, size, name, selection, balanceLabels, label, seed, split, task },
      filters: { blanks: !flags.keepBlanks, nonAscii: flags.nonAscii, duplicates: !flags.keepDuplicates },
      seedTopics: [
        ...(flags.preset ? ARMY_SEED_TOPICS : []),
        ...(flags.seedTopic ?? []).flatMap(readSeedTopics),
      ],
      maxTopics: flags.topics,
      embeddings: await embeddingsOf(api, flags),
    });
    await finishJob(api, session, id);
    return api.curation.get({ id });
  });
  const { report } = curation;
  if (flags.json) printJson(curation);
  if (!report) return;
  if (!flags.json) printReport(curation, report);
  for (const note of report.notes) say(note);
  say(`Selected ${figure(size)} of ${figure(report.read)} records as "${curation.name}".`);
  if (report.task) say(`Evaluate a model on them with the task "${report.task}".`);
}
