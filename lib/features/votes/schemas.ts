import { z } from "zod";

export const ratings = z.object({
  board: z.object({ id: z.uuid(), name: z.string() }).nullable(),
  votes: z.int(),
  /** The best rated first, then those that have no rating yet. */
  models: z.array(
    z.object({
      id: z.uuid(),
      name: z.string(),
      wins: z.int(),
      ties: z.int(),
      losses: z.int(),
      allBad: z.int(),
      rating: z.object({ value: z.number(), low: z.number(), high: z.number() }).nullable(),
    }),
  ),
});

export const preferenceVersion = z.object({
  id: z.uuid(),
  name: z.string(),
  version: z.int(),
  rows: z.int(),
  createdAt: z.iso.datetime(),
});

/** The origin that tells a preference dataset from any other. */
export const PREFERENCES_ORIGIN = "Chat votes and corrections";
