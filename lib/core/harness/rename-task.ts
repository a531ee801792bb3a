import { isMap, isScalar, parseDocument } from "yaml";
import { Settings } from "./settings";
import { writeYaml } from "./yaml-writer";

/**
 * The same task or group under another name, with its comments and layout where they can be kept.
 * It loses its title, and its tags, through which it would join the original's groups.
 */
export function renameTask(source: string, name: string): string {
  const settings = Settings.read(source, "Task file");
  const key = settings.get("group") === null ? "task" : "group";
  const dropped = [`${key}_alias`, "tag"];
  const { contents, errors } = parseDocument(source, { schema: "failsafe" });
  if (errors.length > 0 || !isMap(contents) || contents.flow || !contents.has(key)) {
    return settings
      .without(...dropped)
      .replacing(key, name)
      .toYaml();
  }
  return contents.items.reduceRight((text, pair) => {
    const written = isScalar(pair.key) && pair.key.value;
    if (!pair.value || (written !== key && !dropped.includes(String(written)))) return text;
    const replacement = written === key ? writeYaml(new Map([[key, name]])) : "";
    return text.slice(0, pair.key.range[0]) + replacement + text.slice(pair.value.range[2]);
  }, source);
}
