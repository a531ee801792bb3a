import fs from "node:fs";
import path from "node:path";
import { Refusal } from "@/lib/core/errors";
import { remembered } from "@/lib/core/harness/remembered";
import { Settings, withIncludes } from "@/lib/core/harness/settings";
import { type CatalogueEntry, readTaskFile, wordsIn } from "./catalogue";

const MAX_ENTRIES = 200_000;
const MAX_BYTES = 4_000_000;
const INCLUDE = /\binclude["']?\s*:\s*(\[[^\]]*|.*(?:\n\s*-.*)*)/;

const readText = (file: string) => fs.readFileSync(file, "utf8");

function orNothing<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function yamlFilesUnder(root: string): string[] {
  const files: string[] = [];
  const folders = [root];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of orNothing(() => fs.readdirSync(folder, { withFileTypes: true }))) {
      if (++seen > MAX_ENTRIES) {
        throw new Refusal(
          "too_large",
          `${root} holds too many files to search. Give the group a folder of its own.`,
        );
      }
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      if (entry.isDirectory()) folders.push(path.join(folder, entry.name));
      else if (/\.ya?ml$/i.test(entry.name)) files.push(path.join(folder, entry.name));
    }
  }
  return files;
}

/** The files in which each word occurs, or in whose includes it does. Parsing them all would take a minute. */
function indexWords(files: string[]): Map<string, string[]> {
  const known = new Map<string, string[]>();
  function wordsOf(file: string): string[] {
    if (!known.has(file)) {
      known.set(file, []);
      const [text = ""] = orNothing(() => (fs.statSync(file).size > MAX_BYTES ? [] : [readText(file)]));
      const included = wordsIn(INCLUDE.exec(text)?.[1] ?? "").filter((word) => word.length > 1);
      const inherited = included.flatMap((name) => wordsOf(path.resolve(path.dirname(file), name)));
      known.set(file, [...new Set([...wordsIn(text), ...inherited])]);
    }
    return known.get(file) ?? [];
  }
  const index = new Map<string, string[]>();
  for (const file of files) {
    for (const word of wordsOf(file)) index.get(word)?.push(file) ?? index.set(word, [file]);
  }
  return index;
}

/** What a file calls itself, read leniently, so that a member which does not load is refused and not left out. */
function namesIn(file: string): { name: unknown; tags: unknown[] } {
  const text = readText(file);
  try {
    const settings = withIncludes(Settings.read(text, file), { file, readInclude: readText });
    const group = settings.get("group");
    return { name: group ?? settings.get("task"), tags: group ? [] : [settings.get("tag")].flat() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const written = (key: string) =>
      wordsIn(new RegExp(`^["']?${key}["']?:(.*(?:\\n\\s*-.*)*)`, "m").exec(text)?.[1] ?? "").filter(Boolean);
    return { name: written("group")[0] ?? written("task")[0], tags: written("tag") };
  }
}

/** Finds tasks, groups and tags among the YAML files in and below a folder of the host. */
export function searchFolder(folder: string): (name: string) => CatalogueEntry[] {
  const index = indexWords(yamlFilesUnder(folder));
  const namesOf = remembered(namesIn);
  const entryOf = remembered((file: string) => readTaskFile(file, "host"));
  return (name) => {
    const candidates = index.get(wordsIn(name)[0] ?? "") ?? [];
    const named = candidates.filter((file) => namesOf(file).name === name);
    if (named.length > 1) {
      throw new Refusal("invalid", `Both ${named[0]} and ${named[1]} define "${name}". Rename or move one.`);
    }
    return (named[0] ? named : candidates.filter((file) => namesOf(file).tags.includes(name))).map(entryOf);
  };
}
