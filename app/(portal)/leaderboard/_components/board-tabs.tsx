import { LinkTabs } from "@/components/ui/tabs";
import type { BoardSummary } from "@/lib/features/boards/schemas";

export function BoardTabs({
  boards,
  current,
  allResults,
}: {
  boards: BoardSummary[];
  current?: string;
  allResults: boolean;
}) {
  const tabs = [
    ...(allResults ? [{ label: "All results", href: "/leaderboard", current: !current }] : []),
    ...boards.map(({ id, name }) => ({ label: name, href: `/boards/${id}`, current: id === current })),
  ];
  return tabs.length > 1 && <LinkTabs label="Boards" tabs={tabs} />;
}
