import { readFile } from "node:fs/promises";
import { parse, stringify } from "yaml";
import { FORMS } from "@/lib/core/task-building/forms";
import { programPath } from "@/lib/platform/program";
import type { Build } from "./find-build";

/** The shipped task of the same form, reading the built data. */
export async function taskSourceOf({ name, form, corpusName, generator }: Build): Promise<string> {
  const { label, asks, wording } = FORMS[form];
  const shipped = parse(await readFile(programPath(`tasks/${wording}.yaml`), "utf8"));
  const { fewshot_split: _, fewshot_config: __, ...settings } = shipped;
  const how = generator ? `written by ${generator.name}` : "cut from its sentences";
  const description = `${asks} Generated from the corpus ${corpusName}, and ${how}.`;
  const own = { task: name, task_alias: `${label}, generated from ${corpusName}`, dataset_path: name };
  // Task files are read as YAML 1.1, where a bare Yes or No is no text.
  return stringify(
    { ...settings, ...own, tag_columns: ["document"], metadata: { ...shipped.metadata, description } },
    { version: "1.1", lineWidth: 0 },
  );
}
