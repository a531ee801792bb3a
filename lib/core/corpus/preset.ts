import preset from "./presets/army.json";

/** Each type of publication: its description, then the other names that it goes by. */
export const TYPES: Record<string, string[]> = preset.types;

type PatternName = keyof typeof preset.patterns;

/** The source of an expression that matches any pattern in these lists of the preset. */
export const anyOf = (...names: PatternName[]) =>
  `(?:${names.flatMap((name) => preset.patterns[name]).join("|")})`;

/** Matches a text that is one of those patterns and nothing more, in any letter case. */
export const wholly = (...names: PatternName[]) => new RegExp(`^${anyOf(...names)}$`, "i");
