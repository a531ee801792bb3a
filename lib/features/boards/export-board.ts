import { z } from "zod";
import { db } from "@/db/client";
import type { Verdict } from "@/lib/core/scoring/summary";
import { CSV_START, CSV_TYPE, type CsvCell, csvLine } from "@/lib/core/text/csv";
import { exportMarking } from "@/lib/features/settings";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { type BoardTask, boardView, marksOfAverage, type Standings, standings } from "./schemas";
import { readStandings } from "./standings";
import { openScope } from "./view-board";

const COLUMNS = `name kind rank task metric state value low high warnings questions version shots method chat
  finishedAt billions licence contextLength server speed`.split(/\s+/);

const AVERAGES = {
  average: "Overall average",
  domain: "Domain average",
  general: "General average",
} as const;
const AVERAGE_KEYS = ["average", "domain", "general"] as const;

const kindsOf = (verdicts: Verdict[]) => verdicts.map(({ kind }) => kind).join(" ");

/** One record for each score: a model's or a reference row's, on a task or on average. */
function recordsOf({ tasks, rows, references }: Standings): Record<string, unknown>[] {
  const shown = tasks.filter(({ hidden }) => !hidden);
  const about = (task?: BoardTask) => ({ ...task?.column, task: task?.name, metric: task?.metric });
  const ofModels = rows.flatMap((row) =>
    [
      ...AVERAGE_KEYS.flatMap((key) =>
        row[key]
          ? { task: AVERAGES[key], ...row[key], warnings: kindsOf(marksOfAverage(shown, row, key)) }
          : [],
      ),
      ...row.cells.map((cell, at) => ({
        ...about(shown[at]),
        ...cell,
        warnings: cell.state === "scored" ? kindsOf(cell.verdicts) : null,
      })),
    ].map((score) => ({ ...row.model, ...row.facts, rank: row.rank, ...score })),
  );
  const ofReferences = references.flatMap((row) =>
    [
      ...AVERAGE_KEYS.map((key) => ({ task: AVERAGES[key], value: row[key] })),
      ...row.scores.map((value, at) => ({ task: shown[at]?.name, value })),
    ].flatMap((score) => (score.value === null ? [] : { name: row.name, kind: row.kind, ...score })),
  );
  return [...ofModels, ...ofReferences];
}

async function* content(format: "csv" | "json", results: Standings, marking: string | null) {
  if (format === "json") {
    yield JSON.stringify({ classification: marking ?? undefined, ...standings.parse(results) }, null, 2);
    return;
  }
  yield CSV_START + csvLine([...COLUMNS, ...(marking ? ["classification"] : [])]);
  for (const record of recordsOf(results))
    yield csvLine([...COLUMNS.map((name) => record[name] as CsvCell), ...(marking ? [marking] : [])]);
}

export const exportBoard = operation("boards:view")
  .route({
    method: "GET",
    path: "/leaderboard/export",
    summary: "Download a board's scores, or all that you may see",
  })
  .input(
    boardView.extend({
      board: z.uuid().optional(),
      as: z.literal("leader").optional(),
      format: z.enum(["csv", "json"]).default("csv"),
    }),
  )
  .output(download)
  .handler(async ({ input, context: { actor } }) => {
    const { board, format } = input;
    const results = await readStandings(await openScope(actor, board, input.as), input);
    await recordAudit(db(), actor, { action: "board.export", object: board ? { id: board } : undefined });
    const marking = await exportMarking();
    const name = `leaderboard.${format}`;
    return new Download(
      { name, type: format === "csv" ? CSV_TYPE : "application/json" },
      content(format, results, marking),
    );
  });
