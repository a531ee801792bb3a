import { readGroup, type TaskFile } from "./group";
import { readTask } from "./read-task";
import { type LoadOptions, Settings, withIncludes } from "./settings";

export { nameIn, type TaskFile } from "./group";

/** Reads and checks a task or group file. Every problem is a Refusal with its file and line. */
export function parseTaskFile(source: string, options: LoadOptions = {}): TaskFile {
  const settings = withIncludes(Settings.read(source, options.file ?? "Task file"), options);
  if (settings.get("class") !== null) {
    throw settings.refusal(
      ["class"],
      "class names a task written in Python, which cannot be run. Use templates.",
    );
  }
  const whole = settings.merged ? settings.toYaml() : source;
  if (settings.get("group") === null) return { kind: "task", definition: readTask(settings), source: whole };
  return { kind: "group", group: readGroup(settings), source: whole };
}
