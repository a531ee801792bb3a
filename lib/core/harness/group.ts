import { z } from "zod";
import type { TaskDefinition } from "./definition";
import { metadataText } from "./read-task";
import type { Settings } from "./settings";
import { flag, label, labels, listOf, name } from "./task-schema";

/** A score over a group's leaf tasks. */
export interface GroupAggregate {
  metric: string;
  /** The filter pipelines to report it for; null for all that the tasks have. */
  filters: string[] | null;
  weightBySize: boolean;
}

/** A task, group or tag by name, or one written in place. */
export interface GroupMember {
  name: string;
  /** YAML that overrides the named task's keys, or is the whole task or group if the name is unknown. */
  settings: string | null;
}

/** A group file, checked. Plain JSON. */
export interface GroupDefinition {
  name: string;
  title: string | null;
  summary: string | null;
  version: string | null;
  members: GroupMember[];
  aggregates: GroupAggregate[];
  /** YAML whose keys replace those of every member. */
  overrides: string | null;
}

export interface LoadedTask {
  kind: "task";
  definition: TaskDefinition;
  /** Self-contained YAML. */
  source: string;
}

export type TaskFile = LoadedTask | { kind: "group"; group: GroupDefinition; source: string };

export const nameIn = (file: TaskFile) => (file.kind === "task" ? file.definition.name : file.group.name);

const groupSchema = z.looseObject({
  group: name,
  group_alias: label.optional(),
  task: z.union([name, listOf(z.union([name, z.looseObject({})])).min(1)], "a list of tasks, groups or tags"),
  aggregate_metric_list: z.preprocess(
    (given) => (given === undefined ? [] : [given].flat()),
    listOf(
      z.strictObject(
        {
          metric: z.string("a metric's name"),
          aggregation: z.literal("mean", "mean; a group has no other").nullish(),
          weight_by_size: flag.default(true),
          filter_list: labels.nullish(),
          higher_is_better: flag.nullish(),
        },
        'a list of "- metric: NAME"',
      ),
    ),
  ),
});
const GROUP_KEYS = [...Object.keys(groupSchema.shape), "metadata"];

export function readGroup(settings: Settings): GroupDefinition {
  settings.refuseFunctions();
  const group = settings.check(groupSchema, ["metric", "aggregation", "weight_by_size", "filter_list"]);
  const members = [settings.get("task")].flat().map((entry, place): GroupMember => {
    if (typeof entry === "string") return { name: entry, settings: null };
    const member = settings.entry("task", place, entry);
    const memberName = member.get("group") ?? member.get("task");
    if (typeof memberName === "string") return { name: memberName, settings: member.toYaml() };
    throw member.refusal([], 'A member of a group needs "task: NAME" or "group: NAME".');
  });
  const overrides = settings.without(...GROUP_KEYS);
  return {
    name: group.group,
    title: group.group_alias ?? null,
    summary: metadataText(settings, "description"),
    version: metadataText(settings, "version"),
    members,
    aggregates: group.aggregate_metric_list.map((entry) => ({
      metric: entry.metric,
      filters: entry.filter_list ?? null,
      weightBySize: entry.weight_by_size,
    })),
    overrides: overrides.toDict().size > 0 ? overrides.toYaml() : null,
  };
}
