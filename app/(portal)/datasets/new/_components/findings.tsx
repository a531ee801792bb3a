import { Callout } from "@/components/ui/callout";
import { counted } from "@/lib/core/text/numbers";
import { describeSkipped, type ImportResult } from "@/lib/features/imports/schemas";

/** What was concluded about a file, and each row of it that cannot be used. */
export function Findings({ notes, skipped }: Pick<ImportResult, "notes" | "skipped">) {
  const lines = skipped.map(describeSkipped);
  const title = `Left out: ${counted(lines.length, "row")} that cannot be used`;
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
