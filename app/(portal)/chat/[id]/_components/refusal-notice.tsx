import { AskForClearance } from "@/app/(portal)/models/_components/ask-for-clearance";
import { Callout } from "@/components/ui/callout";
import type { ActionError } from "@/lib/core/action-result";
import type { UnclearedServer } from "@/lib/features/models/schemas";

export function RefusalNotice({ message, details }: ActionError) {
  const uncleared = details.uncleared as UnclearedServer[] | undefined;
  return (
    <Callout tone="danger" action={uncleared && <AskForClearance uncleared={uncleared} />}>
      {message}
    </Callout>
  );
}
