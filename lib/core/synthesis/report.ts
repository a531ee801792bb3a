import { formatDuration } from "@/lib/core/jobs/progress";
import { figure } from "@/lib/core/text/numbers";
import { CATEGORIES, CATEGORY_LABELS } from "./categories";
import { ACCEPTED_STATES, type CategoryTally, countIn, type PairState, type Tally } from "./outcomes";

const LEFT_OUT: [string, PairState][] = [
  ["Unsuitable", "unsuitable"],
  ["Dropped with chunk", "dropped"],
  ["Rejected in review", "rejected"],
  ["Server errors", "error"],
];

/** Acceptance by category, as the page and the command line both show it. */
export function acceptanceTable(tally: Tally): { head: string[]; rows: string[][] } {
  const all = Object.values(tally);
  const leftOut = LEFT_OUT.filter(([, state]) => state === "unsuitable" || countIn(all, [state]) > 0);
  function row(label: string, tallies: CategoryTally[]): string[] {
    const accepted = countIn(tallies, ACCEPTED_STATES);
    const others = leftOut.map(([, state]) => countIn(tallies, [state]));
    const settled = others.reduce((total, count) => total + count, accepted);
    const share = settled ? `${Math.floor((100 * accepted) / settled)}%` : "";
    return [label, figure(accepted), ...others.map(figure), share];
  }
  const rows = CATEGORIES.flatMap((name) => (tally[name] ? [row(CATEGORY_LABELS[name], [tally[name]])] : []));
  return {
    head: ["Category", "Accepted", ...leftOut.map(([label]) => label), "Acceptance"],
    rows: rows.length > 1 ? [...rows, row("All", all)] : rows,
  };
}

type Estimate = Record<"pairs" | "calls" | "promptTokens" | "replyTokens" | "seconds", number>;

export function describeEstimate({ pairs, calls, promptTokens, replyTokens, seconds }: Estimate): string {
  const about = (amount: number) => amount.toLocaleString("en-US", { maximumSignificantDigits: 2 });
  return (
    `The whole job would give about ${about(pairs)} pairs from ${about(calls)} calls, with ` +
    `${about(promptTokens)} tokens sent and ${about(replyTokens)} written. At this pace it takes ` +
    `${formatDuration(seconds)}, and less on a server that the trial did not fill.`
  );
}
