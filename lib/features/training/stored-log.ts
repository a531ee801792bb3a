import { and, asc, desc, eq, gt, sql } from "drizzle-orm";
import { parse } from "yaml";
import { type Database, db } from "@/db/client";
import { column, storable } from "@/db/rows";
import { trainingLogs, trainingPoints } from "@/db/schema/training";
import { findFault } from "@/lib/core/training/failure-causes";
import { type Point, readLog } from "@/lib/core/training/read-log";
import { change, type Training } from "./find-job";

export const PIECE_BYTES = 2 ** 20;

async function storePoints(tx: Database, jobId: string, points: Point[]): Promise<void> {
  // A step can be validated twice, as when a resumed run starts with it.
  const distinct = [
    ...new Map(points.map((one) => [`${one.stage} ${one.metric} ${one.step}`, one])).values(),
  ];
  if (distinct.length === 0) return;
  const of = (type: "int" | "text", key: keyof Point) =>
    column(
      type,
      distinct.map((point) => (type === "int" ? point[key] : String(point[key]))),
    );
  await tx.execute(sql`
    insert into ${trainingPoints} (job_id, stage, metric, step, value)
    select ${jobId}, stage, metric, step, value::float8
    from unnest(${of("int", "stage")}, ${of("text", "metric")}, ${of("int", "step")}, ${of("text", "value")})
      as point (stage, metric, step, value)
    on conflict (job_id, stage, metric, step) do update set value = excluded.value`);
}

/**
 * Stores the log's next bytes, their points and any fault that they show, all or nothing. An unfinished
 * line waits for the next call, unless `whole` says that nothing follows it.
 */
export async function storeLog(
  tx: Database,
  training: Training,
  bytes: Buffer,
  whole: boolean,
): Promise<void> {
  const lineEnd = Math.max(bytes.lastIndexOf("\n"), bytes.lastIndexOf("\r")) + 1;
  const length = whole || (lineEnd === 0 && bytes.length >= PIECE_BYTES) ? bytes.length : lineEnd;
  if (length === 0) return;
  const { id: jobId } = training;
  const loggingSteps = training.configs.map((config) => Number(parse(config).logging_steps));
  const read = readLog(bytes.toString("utf8", 0, length), training.cursor, loggingSteps);
  const position = training.cursor.bytes + length;
  if (read.lines.length > 0)
    await tx.insert(trainingLogs).values({ jobId, position, text: storable(read.lines.join("\n")) });
  for (const { stage, step } of read.restarts) {
    const ofStage = and(eq(trainingPoints.jobId, jobId), eq(trainingPoints.stage, stage));
    await tx.delete(trainingPoints).where(and(ofStage, gt(trainingPoints.step, step)));
  }
  await storePoints(tx, jobId, read.points);
  const failure =
    training.failure?.resumable === false ? training.failure : (findFault(read.lines) ?? training.failure);
  await change(training, { cursor: { ...read.cursor, bytes: position }, failure }, tx);
}

export async function forgetLog(tx: Database, jobId: string): Promise<void> {
  await tx.delete(trainingLogs).where(eq(trainingLogs.jobId, jobId));
  await tx.delete(trainingPoints).where(eq(trainingPoints.jobId, jobId));
}

const piecesAfter = (jobId: string, position: number) =>
  and(eq(trainingLogs.jobId, jobId), gt(trainingLogs.position, position));

/** The last lines of the log, or of what it holds after a position. */
export async function lastLines(
  jobId: string,
  count: number,
  after = 0,
  tx: Database = db(),
): Promise<string[]> {
  let lines: string[] = [];
  for (let offset = 0; lines.length < count; offset += 20) {
    const pieces = await tx
      .select({ text: trainingLogs.text })
      .from(trainingLogs)
      .where(piecesAfter(jobId, after))
      .orderBy(desc(trainingLogs.position))
      .limit(20)
      .offset(offset);
    if (pieces.length === 0) break;
    lines = [...pieces.reverse().flatMap(({ text }) => text.split("\n")), ...lines];
  }
  return lines.slice(-count);
}

export async function* wholeLog(jobId: string): AsyncGenerator<string> {
  for (let position = 0; ; ) {
    const pieces = await db()
      .select()
      .from(trainingLogs)
      .where(piecesAfter(jobId, position))
      .orderBy(asc(trainingLogs.position))
      .limit(20);
    if (pieces.length === 0) return;
    for (const piece of pieces) {
      position = piece.position;
      yield `${piece.text}\n`;
    }
  }
}
