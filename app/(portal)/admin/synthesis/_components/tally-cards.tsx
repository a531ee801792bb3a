import { Card } from "@/components/ui/card";
import { PlainTable } from "@/components/ui/plain-table";
import { REASONS, rankReasons, type Tally } from "@/lib/core/synthesis/outcomes";
import { acceptanceTable } from "@/lib/core/synthesis/report";
import { figure } from "@/lib/core/text/numbers";

export function TallyCards({ tally }: { tally: Tally }) {
  const { head, rows } = acceptanceTable(tally);
  const reasons = rankReasons(Object.values(tally));
  if (rows.length === 0) return null;
  return (
    <div className="grid items-start gap-6 xl:grid-cols-2">
      <Card flush title="Acceptance by category">
        <PlainTable
          label="Acceptance by category"
          head={head}
          rows={rows.map((cells) => ({ key: String(cells[0]), cells }))}
        />
      </Card>
      <Card flush title="Reasons for rejection">
        {reasons.length === 0 ? (
          <p className="px-5 py-4 text-muted">No attempt was rejected.</p>
        ) : (
          <PlainTable
            label="Reasons for rejection"
            head={["Reason", "Attempts"]}
            rows={reasons.map(({ reason, count }) => ({
              key: reason,
              cells: [
                <div key="reason">
                  {REASONS[reason].label}
                  <p className="font-normal text-muted text-xs">{REASONS[reason].advice}</p>
                </div>,
                figure(count),
              ],
            }))}
          />
        )}
      </Card>
    </div>
  );
}
