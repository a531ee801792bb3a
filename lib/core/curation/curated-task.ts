import type { TaskDefinition } from "@/lib/core/harness/definition";
import { parseRow } from "@/lib/core/harness/fields";
import { Settings } from "@/lib/core/harness/settings";
import { toJson } from "@/lib/core/python/print";

const TEMPLATE_CODE = /\{\{.*?\}\}|\{%.*?%\}/gs;

function textsIn(settings: unknown): string[] {
  if (typeof settings === "string") return [settings];
  return typeof settings === "object" && settings !== null ? Object.values(settings).flatMap(textsIn) : [];
}

/** The columns that some of a task's settings name: alone, in a path, or in a template's code. */
export function columnsNamedIn(settings: unknown, columns: string[]): string[] {
  const texts = textsIn(settings);
  const code = texts.flatMap((text) => text.match(TEMPLATE_CODE) ?? (/\s/.test(text) ? [] : text));
  const named = new Set([...texts, ...code.flatMap((part) => part.split(/[^\p{L}\p{N}_]+/u))]);
  return columns.filter((column) => named.has(column));
}

/** Where the source's own topic column goes, if it has one. */
export function keptTopicName(topicColumn: string, columns: string[]): string {
  let name = `source_${topicColumn}`;
  while (columns.includes(name)) name = `source_${name}`;
  return name;
}

/** Adds the topic to a row of JSON. Every other cell stays as it was written. */
export function withTopic(json: string, column: string, topic: string, keptName: string): string {
  const key = JSON.stringify(column);
  if (!json.includes(key)) return `${json.trimEnd().slice(0, -1)},${key}:${JSON.stringify(topic)}}`;
  const cells = [...parseRow(json, [])].map(
    ([name, cell]) => [name === column ? keptName : name, cell] as const,
  );
  return toJson(new Map([...cells, [column, topic]]));
}

interface Copy {
  /** Of both the dataset and the task. */
  name: string;
  split: string;
  topicColumn: string;
  keptName: string;
}

/** The columns that scores are broken down by, once the topic is among them. */
export function tagsWithTopic(tags: string[], { topicColumn, keptName }: Copy): string[] {
  return [...tags.map((tag) => (tag === topicColumn ? keptName : tag)), topicColumn];
}

/** A task's file for the curated copy of its data. It loses the title, summary and tags of the whole. */
export function curatedTaskSource(source: string, definition: TaskDefinition, copy: Copy): string {
  let settings = Settings.read(source, definition.name)
    .without("task_alias", "tag", "dataset_name", "dataset_subset", "dataset_kwargs", "metadata")
    .replacing("task", copy.name)
    .replacing("dataset_path", copy.name)
    .replacing("test_split", copy.split)
    .replacing("tag_columns", tagsWithTopic(definition.tagColumns, copy));
  if (definition.subjectColumn === copy.topicColumn)
    settings = settings.replacing("subject_column", copy.keptName);
  if (definition.area) settings = settings.replacing("metadata", new Map([["area", definition.area]]));
  return settings.toYaml();
}
