import { Refusal } from "@/lib/core/errors";
import {
  type GroupAggregate,
  type GroupDefinition,
  type LoadedTask,
  nameIn,
  readGroup,
  type TaskFile,
} from "./group";
import { readTask } from "./read-task";
import { Settings } from "./settings";

export interface ExpandedGroup {
  /** Every leaf once, in the order written, with overrides applied. */
  tasks: LoadedTask[];
  /** The named group first, then those inside it. A tag has no aggregate score and is not listed. */
  groups: { name: string; title: string | null; tasks: string[]; aggregates: GroupAggregate[] }[];
}

/** The task or group of a name, or else the tasks that carry it as a tag. */
export type TaskLookup = (name: string) => TaskFile | TaskFile[] | undefined;

const MAX_MEMBERS = 20_000;
const MAX_DEPTH = 20;

/** The tasks that a name stands for, be it a group, a tag or one task. */
export function expandGroup(name: string, lookup: TaskLookup): ExpandedGroup {
  const tasks = new Map<string, LoadedTask>();
  const groups = new Map<string, ExpandedGroup["groups"][number]>();
  let visits = 0;

  function addTask(file: LoadedTask, overrides: Settings[]): string {
    const task =
      overrides.length > 0 ? taskOf([Settings.read(file.source, file.definition.name), ...overrides]) : file;
    const taskName = task.definition.name;
    if ((tasks.get(taskName) ?? task).source !== task.source) {
      throw new Refusal(
        "invalid",
        `${name} holds the task ${taskName} twice, with different settings. Keep one.`,
      );
    }
    tasks.set(taskName, task);
    return taskName;
  }

  function addGroup(group: GroupDefinition, inherited: Settings[], parents: string[]): string[] {
    const path = [...parents, group.name];
    if (parents.includes(group.name) || path.length > MAX_DEPTH) {
      throw new Refusal("invalid", `Groups hold each other, or nest too deeply: ${path.join(" > ")}.`);
    }
    const entry = {
      name: group.name,
      title: group.title,
      tasks: [] as string[],
      aggregates: group.aggregates,
    };
    groups.set(group.name, entry);
    const read = (yaml: string) => Settings.read(yaml, `Group ${group.name}`);
    // As in lm-evaluation-harness, an outer group's key wins over an inner group's, and a member's own over both.
    const overrides = group.overrides ? [read(group.overrides), ...inherited] : inherited;
    const leaves = group.members.flatMap((member) =>
      add(member.name, member.settings === null ? null : read(member.settings), overrides, path),
    );
    entry.tasks = [...new Set(leaves)];
    return entry.tasks;
  }

  function add(wanted: string, own: Settings | null, inherited: Settings[], parents: string[]): string[] {
    const found = [lookup(wanted) ?? []].flat();
    visits += 1 + found.length;
    if (visits > MAX_MEMBERS)
      throw new Refusal("too_large", `${name} has over ${MAX_MEMBERS} members. Split it.`);
    if (found.length > 0) {
      const overrides = own ? [...inherited, own.without("task", "group")] : inherited;
      return found
        .sort((a, b) => (nameIn(a) < nameIn(b) ? -1 : 1))
        .flatMap((file) =>
          file.kind === "task" ? addTask(file, overrides) : addGroup(file.group, overrides, parents),
        );
    }
    const parent = parents.at(-1);
    const inner = `${parent}::${wanted}`;
    if (own?.get("group")) return addGroup({ ...readGroup(own), name: inner }, inherited, parents);
    const layers = own ? [...inherited, own] : inherited;
    if (layers.some((layer) => layer.get("dataset_path") !== null)) {
      return [addTask(taskOf(layers.map((layer) => layer.replacing("task", inner))), [])];
    }
    const listed = parent ? `, which the group ${parent} lists` : "";
    throw new Refusal(
      "invalid",
      `There is no task, group or tag named ${wanted}${listed}. Add its file first.`,
    );
  }

  add(name, null, [], []);
  return { tasks: [...tasks.values()], groups: [...groups.values()] };
}

function taskOf(layers: Settings[]): LoadedTask {
  const settings = layers.reduce((base, next) => base.overriddenBy(next));
  return { kind: "task", definition: readTask(settings), source: settings.toYaml() };
}
