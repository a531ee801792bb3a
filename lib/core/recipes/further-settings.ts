import { parse } from "yaml";
import { messageOf } from "@/lib/core/errors";
import { suggestion } from "@/lib/core/harness/nearest-name";
import { ALLOWED_SETTINGS, type FurtherSettings, REFUSED_SETTINGS } from "./allowed-settings";

const isAllowed = (key: string): key is keyof FurtherSettings => Object.hasOwn(ALLOWED_SETTINGS, key);

function whyNot(key: string): string {
  const reason = REFUSED_SETTINGS.get(key);
  if (reason) return `${key} ${reason}. Remove it here.`;
  const meant = suggestion(key, [...Object.keys(ALLOWED_SETTINGS), ...REFUSED_SETTINGS.keys()]);
  return `"${key.slice(0, 60)}" is not a setting that MilBench passes on.${meant}`;
}

/** Axolotl ignores a misspelt key without a word, so every key that is typed must be known here. */
export function readFurtherSettings(text: string): { settings: FurtherSettings; problems: string[] } {
  let typed: unknown;
  try {
    typed = parse(text, { logLevel: "error", maxAliasCount: 0 }) ?? {};
  } catch (error) {
    const cause = messageOf(error).split("\n")[0]?.replace(/:$/, "");
    return { settings: {}, problems: [`This is not valid YAML: ${cause}.`] };
  }
  if (typeof typed !== "object" || typed === null || Array.isArray(typed))
    return { settings: {}, problems: ['Write one setting a line, such as "weight_decay: 0.01".'] };
  const settings: Record<string, unknown> = {};
  const problems: string[] = [];
  for (const [key, value] of Object.entries(typed)) {
    if (!isAllowed(key)) problems.push(whyNot(key));
    // Axolotl's own examples list keys without values, which set nothing.
    else if (value !== null) {
      const { data, error } = ALLOWED_SETTINGS[key].safeParse(value);
      const [issue] = error?.issues ?? [];
      const path = [key, ...(issue?.path ?? [])].filter((part) => typeof part === "string");
      if (issue) problems.push(`${path.join(".")} must be ${issue.message}.`);
      else settings[key] = data;
    }
  }
  return { settings, problems };
}
