import { stringify } from "yaml";
import { PRESETS, type PresetName } from "@/lib/core/synthesis/presets";

export function printPrompts(preset: PresetName): void {
  process.stdout.write(stringify(PRESETS[preset].recipe.prompts, { lineWidth: 0, blockQuote: "literal" }));
}
