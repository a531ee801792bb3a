import { z } from "zod";

export const MANIFEST = "manifest.json";
/** Raise it when a backup's entries are laid out otherwise, and keep reading the earlier layouts. */
export const LAYOUT = 1;

/** A backup's first entry. `tables/NAME/PART.gz` and `models/PATH` follow it. */
export const manifest = z.object({
  layout: z.int(),
  madeAt: z.iso.datetime(),
  /** The database's format. */
  format: z.number(),
  secret: z.string(),
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()) })),
  sequences: z.array(z.object({ name: z.string(), value: z.string(), used: z.boolean() })),
});

export type Manifest = z.infer<typeof manifest>;
export type Table = Manifest["tables"][number];
