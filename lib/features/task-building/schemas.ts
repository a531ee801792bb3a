import { z } from "zod";
import { jobProgress } from "@/lib/core/jobs/progress";
import { REASON_KINDS } from "@/lib/core/review/suspect";
import { DRAFT_STATES } from "@/lib/core/task-building/drafts";
import { FORM_NAMES, OPTIONS } from "@/lib/core/task-building/forms";
import { shortcutReport } from "@/lib/core/task-building/shortcuts";

export const SIZE = { least: OPTIONS, usual: 500, most: 10_000 };
export const DRAFTS_PER_PAGE = 20;

export const byBuild = z.object({
  id: z.string().min(1).max(200).describe("The build's id, or its task's name"),
});

export const buildRequest = z.object({
  corpus: z.string().min(1, "Choose a corpus.").max(100).describe("Its name or id"),
  name: z
    .string()
    .trim()
    .min(1, "Enter a name.")
    .max(100)
    .regex(/^(?:[\p{L}\d][\p{L}\d ._-]*)?$/u, "Use letters, digits, spaces, dots, dashes and underscores.")
    .describe("Each task is named NAME-FORM"),
  forms: z.array(z.enum(FORM_NAMES)).min(1, "Choose at least one form.").max(50),
  size: z
    .int()
    .min(SIZE.least)
    .max(SIZE.most)
    .default(SIZE.usual)
    .describe("The most questions in each task"),
  documents: z.enum(["reserved", "all"]).default("reserved"),
  generator: z.string().max(500).optional().describe("A model's name or id"),
  judge: z.string().max(500).optional().describe("The generator, unless given"),
  seed: z.int().min(0).max(999_999_999).default(1234),
  clearedUrls: z
    .array(z.string().max(2000))
    .max(100)
    .default([])
    .describe("On the host's command line: servers cleared for this build"),
});

const draftCounts = z.record(z.enum(DRAFT_STATES), z.int());

export const buildSummary = z.object({
  id: z.uuid(),
  name: z.string(),
  form: z.enum(FORM_NAMES),
  corpus: z.string(),
  progress: jobProgress,
  size: z.int(),
  made: z.int().nullable().describe("Questions, or drafts of an exam"),
  hasTask: z.boolean(),
  createdAt: z.string(),
});

export const buildDetail = buildSummary.extend({
  reservedOnly: z.boolean(),
  seed: z.int(),
  generator: z.string().nullable(),
  judge: z.string().nullable(),
  createdBy: z.string(),
  documents: z.array(z.string()).describe("Those that it read"),
  writing: z.object({
    tried: z.int(),
    passed: z.int(),
    rejections: z.array(z.object({ reason: z.string(), attempts: z.int() })),
  }),
  shortcuts: shortcutReport.nullable().describe("Of the task's present questions"),
  drafts: draftCounts,
});

const text = z.string().trim().min(1, "It cannot be empty.").max(5000);

export const draftWording = z.object({
  stem: text,
  choices: z.array(text).length(OPTIONS),
  answer: z
    .int()
    .min(0)
    .max(OPTIONS - 1),
});

export const draft = z.object({
  number: z.int(),
  stem: z.string(),
  choices: z.array(z.string()),
  answer: z.int(),
  source: z.string(),
  passage: z.string(),
  verdict: z.string().describe("What the judge said in passing it"),
  reasons: z.array(z.object({ kind: z.enum(REASON_KINDS), text: z.string() })),
  state: z.enum(DRAFT_STATES),
  reviewer: z.string().nullable(),
});

export const draftPage = z.object({ build: buildSummary, counts: draftCounts, drafts: z.array(draft) });

export type BuildRequest = z.infer<typeof buildRequest>;
export type BuildSummary = z.infer<typeof buildSummary>;
export type BuildDetail = z.infer<typeof buildDetail>;
export type Draft = z.infer<typeof draft>;
