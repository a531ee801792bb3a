import { describeProgress, type JobProgress } from "@/lib/core/jobs/progress";
import { plain } from "./output";

const LOG_INTERVAL_MS = 5000;

/** One line that is rewritten on a terminal, and an occasional new line in a log. */
export function createProgressLine() {
  const { stderr } = process;
  let last = { heading: "", at: 0 };
  return {
    show(progress: JobProgress, extra = ""): void {
      const heading = progress.status === "paused" ? `Paused: ${progress.message}` : progress.stage;
      const line = plain([heading, describeProgress(progress), extra].filter(Boolean).join(" · "));
      const news = heading !== last.heading;
      if (stderr.isTTY && progress.status !== "paused") {
        stderr.write(`\r\x1b[K${line.replaceAll("\n", " ").slice(0, (stderr.columns || 80) - 1)}`);
      } else if (news || (progress.status !== "paused" && Date.now() - last.at >= LOG_INTERVAL_MS)) {
        stderr.write(`${stderr.isTTY ? "\r\x1b[K" : ""}${line}\n`);
        last.at = Date.now();
      }
      last = { ...last, heading };
    },
    clear(): void {
      if (stderr.isTTY) stderr.write("\r\x1b[K");
    },
  };
}
