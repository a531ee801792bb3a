import { count, isNull, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { users } from "@/db/schema/accounts";
import { runs } from "@/db/schema/evaluations";
import { jobs } from "@/db/schema/jobs";
import { JOB_STATUSES } from "@/lib/core/jobs/progress";
import { readTotals } from "@/lib/features/storage";
import { freeBytes } from "@/lib/platform/disk";
import { environment } from "@/lib/platform/environment";
import { countWorkers } from "@/lib/platform/jobs/queue";
import manifest from "@/package.json";

type Sample = [labels: Record<string, string>, value: number];

function gauge(name: string, help: string, value: number | Sample[]): string {
  const samples: Sample[] = typeof value === "number" ? [[{}, value]] : value;
  const lines = samples.map(([labels, value]) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}=${JSON.stringify(text)}`);
    return `milbench_${name}${pairs.length > 0 ? `{${pairs}}` : ""} ${value}\n`;
  });
  return `# HELP milbench_${name} ${help}\n# TYPE milbench_${name} gauge\n${lines.join("")}`;
}

/** Every status of every kind, so that a series falls to 0 where it would vanish. */
async function countJobs(): Promise<Sample[]> {
  const { kind, status } = jobs;
  const found = await db().select({ kind, status, jobs: count() }).from(jobs).groupBy(kind, status);
  return [...new Set(found.map((row) => row.kind))].flatMap((kind) =>
    JOB_STATUSES.map((status): Sample => {
      return [{ kind, status }, found.find((row) => row.kind === kind && row.status === status)?.jobs ?? 0];
    }),
  );
}

/** Prometheus's text format. Labels hold only the program's own words, never a name that a user chose. */
export async function readMetrics(): Promise<string> {
  const total = (column: unknown) => sql`coalesce(sum(${column}), 0)`.mapWith(Number);
  const asked = only(
    await db()
      .select({ done: total(runs.done), failed: total(runs.unanswered) })
      .from(runs),
  );
  const stored = (await readTotals()).map(({ kind, bytes }): Sample => [{ kind }, bytes]);
  return [
    gauge("info", "The release that serves this page.", [[{ version: manifest.version }, 1]]),
    gauge("workers", "Workers connected to the database.", await countWorkers()),
    gauge("jobs", "Stored jobs.", await countJobs()),
    gauge("questions", "Questions of stored runs that have been asked.", [
      [{ outcome: "answered" }, asked.done - asked.failed],
      [{ outcome: "unanswered" }, asked.failed],
    ]),
    gauge("users", "Accounts that no one has disabled.", await db().$count(users, isNull(users.disabledAt))),
    gauge("stored_bytes", "Space taken, by kind.", stored),
    gauge("disk_free_bytes", "Free space at the data folder.", await freeBytes(environment().MILBENCH_HOME)),
    gauge("web_memory_bytes", "Resident memory of the web process.", process.memoryUsage.rss()),
    gauge("web_uptime_seconds", "Time since the web process started.", Math.round(process.uptime())),
  ].join("");
}
