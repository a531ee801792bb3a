import { PlainTable } from "@/components/ui/plain-table";
import { sum } from "@/lib/core/collections";
import { formatScore } from "@/lib/core/scoring/display";
import type { Confusion } from "@/lib/core/scoring/summary";
import { figure } from "@/lib/core/text/numbers";

/** The confusion matrix. Its last column is how the keys fall, and its last row how the answers do. */
export function AnswerEvidence({
  confusion: { labels, counts, balancedAccuracy },
}: {
  confusion: Confusion;
}) {
  const total = sum(counts.flat());
  const answers = [...labels.map((label) => `Answered ${label.trim()}`), "No single label"];
  const withShare = (count: number) => `${figure(count)} (${formatScore("acc", count / total)})`;
  const byKey = counts.map((row, key) => ({
    key: String(key),
    cells: [
      `Key ${labels[key]?.trim()}`,
      ...row.map((count, answer) =>
        answer === key ? (
          <b key="right" className="text-strong">
            {figure(count)} right
          </b>
        ) : (
          figure(count)
        ),
      ),
      withShare(sum(row)),
    ],
  }));
  const given = answers.map((_, answer) => withShare(sum(counts.map((row) => row[answer] ?? 0))));
  return (
    <>
      <PlainTable
        label="Confusion matrix"
        head={["Questions", ...answers, "All keys"]}
        rows={[...byKey, { key: "all", cells: ["All answers", ...given, figure(total)] }]}
      />
      <p className="border-t px-5 py-3">
        Balanced accuracy is <b className="text-strong">{formatScore("acc", balancedAccuracy)}</b>: each key
        weighs the same, so always giving one answer scores{" "}
        {formatScore("acc", 1 / counts.filter((row) => sum(row) > 0).length)}.
      </p>
    </>
  );
}
