import { readSettings } from "./store";

/** The site's classification, for an export to carry; null when the site has none. */
export async function exportMarking(): Promise<string | null> {
  return (await readSettings()).markings.banner || null;
}

/** Puts the marking in a file's name, since most formats have no room for it inside. */
export async function markedFileName(name: string): Promise<string> {
  const marking = await exportMarking();
  return marking ? `(${marking.replace(/[\\/:*?"<>|]+/g, "-")}) ${name}` : name;
}
