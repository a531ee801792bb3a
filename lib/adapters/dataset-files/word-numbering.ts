/** Word's automatic numbering (ECMA-376, part 1, section 17.9), which holds an exam's numbers and letters. */
import { attribute, readXml } from "./office-xml";
import type { Archive } from "./zip";

/** The list that a paragraph or a style belongs to. */
export interface ListPlace {
  numId?: string;
  ilvl?: string;
}

interface Level {
  start?: string;
  numFmt?: string;
  lvlText?: string;
  startOverride?: string;
}

const ROMAN = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];

function numeral(value: number, format = "decimal"): string {
  let text = String(value);
  if (format.endsWith("Letter")) text = String.fromCharCode(97 + ((value + 25) % 26));
  if (format.endsWith("Roman") && value > 0 && value < 40) text = "x".repeat(value / 10) + ROMAN[value % 10];
  return format.startsWith("upper") ? text.toUpperCase() : text;
}

/** Gives a function that returns each paragraph's label in turn, such as `3.` or `b)`. */
export async function readNumbering(archive: Archive): Promise<(place: ListPlace, style?: string) => string> {
  const levels = new Map<string, Level>();
  const definitions = new Map<string, string>();
  let owner = "";
  let level: Level = {};
  await readXml(archive.read("word/numbering.xml"), {
    open(name, attributes) {
      const value = attribute(attributes, "val");
      if (name === "abstractNum") owner = `abstract ${attribute(attributes, "abstractNumId")}`;
      if (name === "num") owner = `${attribute(attributes, "numId")}`;
      if (name === "abstractNumId") definitions.set(owner, `abstract ${value}`);
      if (name === "lvl" || name === "lvlOverride") {
        const id = `${owner}/${attribute(attributes, "ilvl")}`;
        level = levels.get(id) ?? {};
        levels.set(id, level);
      }
      if (name === "start" || name === "numFmt" || name === "lvlText" || name === "startOverride")
        level[name] = value;
    },
  });
  const styles = new Map<string | undefined, ListPlace>();
  let style: ListPlace = {};
  await readXml(archive.read("word/styles.xml"), {
    open(name, attributes) {
      if (name === "style") {
        style = {};
        styles.set(attribute(attributes, "styleId"), style);
      }
      if (name === "basedOn") Object.assign(style, styles.get(attribute(attributes, "val")));
      if (name === "numId" || name === "ilvl") style[name] = attribute(attributes, "val");
    },
  });

  // Lists that share a definition go on counting together, unless one overrides its start.
  const counters = new Map<string, number[]>();
  const begun = new Set<string>();
  return (place, styleId) => {
    const { numId = "0", ilvl = "0" } = { ...(styleId && styles.get(styleId)), ...place };
    const definition = definitions.get(numId);
    const depth = Number(ilvl);
    if (!definition || !(depth >= 0 && depth < 9)) return "";
    const levelAt = (at: number): Level => ({
      ...levels.get(`${definition}/${at}`),
      ...levels.get(`${numId}/${at}`),
    });
    const { start = "1", startOverride, numFmt, lvlText = "" } = levelAt(depth);
    const counts = (counters.get(definition) ?? []).slice(0, depth + 1);
    const restarts = startOverride !== undefined && !begun.has(`${numId}/${depth}`);
    counts[depth] = restarts ? Number(startOverride) : (counts[depth] ?? Number(start) - 1) + 1;
    counters.set(definition, counts);
    begun.add(`${numId}/${depth}`);
    if (numFmt === "bullet") return "-";
    return lvlText.replace(/%(\d)/g, (_, at) => numeral(counts[at - 1] ?? 1, levelAt(at - 1).numFmt));
  };
}
