import { readSettings } from "./store";

/** The site's classification, for an export to carry; null when the site has none. */
export async function exportMarking(): Promise<string | null> {
  return (await readSettings()).markings.banner || null;
}

/** Puts the marking in a file's name, which suits formats that have no room for it inside. */
export function markedFileName(name: string, marking: string | null): string {
  return marking ? `(${marking.replace(/[\\/:*?"<>|]+/g, "-")}) ${name}` : name;
}
