import fs from "node:fs";
import { parse, stringify } from "yaml";
import { messageOf, Refusal } from "@/lib/core/errors";
import { PRESETS, type PresetName } from "@/lib/core/synthesis/presets";
import type { TrialRequest } from "@/lib/features/synthesis/schemas";

export function printPrompts(preset: PresetName): void {
  process.stdout.write(stringify(PRESETS[preset].recipe.prompts, { lineWidth: 0, blockQuote: "literal" }));
}

export function readPrompts(file: string): TrialRequest["prompts"] {
  try {
    return parse(fs.readFileSync(file, "utf8"));
  } catch (error) {
    throw new Refusal("invalid", `--prompts ${file} cannot be read: ${messageOf(error)}`);
  }
}
