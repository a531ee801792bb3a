import { Callout } from "@/components/ui/callout";
import type { ImportResult } from "@/lib/features/imports/schemas";

/** What was concluded about a file, and each row of it that cannot be used. */
export function Findings({ notes, skipped }: Pick<ImportResult, "notes" | "skipped">) {
  const lines = skipped.map(
    ({ sheet, line, reason }) => `${sheet ? `Sheet ${sheet}, line` : "Line"} ${line}: ${reason}`,
  );
  const title =
    lines.length === 1
      ? "1 row cannot be used, and is left out"
      : `${lines.length.toLocaleString("en-US")} rows cannot be used, and are left out`;
  return (
    <>
      {notes.length > 0 && <Callout>{notes.join("\n")}</Callout>}
      {lines.length > 0 && (
        <Callout tone="warning" title={title}>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <div tabIndex={0} className="max-h-52 overflow-y-auto">
            {lines.join("\n")}
          </div>
        </Callout>
      )}
    </>
  );
}
