import { Plus, Trophy } from "lucide-react";
import { redirect } from "next/navigation";
import { boardStep, StepCards } from "@/app/(portal)/_components/step-cards";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/access/actor";
import { type BoardSummary, boardView } from "@/lib/features/boards/schemas";
import { api, currentUser } from "@/lib/web/api";
import { BoardTabs } from "./_components/board-tabs";
import { StandingsView } from "./_components/standings-view";

export const metadata = { title: "Leaderboard" };

function SharedBoards({ boards }: { boards: BoardSummary[] }) {
  return (
    <>
      <PageHeader title="Leaderboard" description="The boards that have been shared with you." />
      {boards.length === 0 && (
        <Card>
          <EmptyState icon={<Trophy />} title="No board has been shared with you yet">
            An evaluator chooses the tasks and models of a board, and who sees it. Ask one to add you.
          </EmptyState>
        </Card>
      )}
      <StepCards title="Your boards" steps={boards.map(boardStep)} />
    </>
  );
}

export default async function LeaderboardPage({ searchParams }: { searchParams: Promise<unknown> }) {
  const [user, boards] = await Promise.all([currentUser(), api.boards.list()]);
  if (!can(user, "boards:manage")) {
    if (boards.length === 1) redirect(`/boards/${boards[0]?.id}`);
    return <SharedBoards boards={boards} />;
  }
  const standings = await api.boards.allResults(boardView.parse(await searchParams));
  const empty = standings.tasks.length === 0;
  return (
    <>
      <PageHeader
        title="Leaderboard"
        description="Every result that you may see. To share some of them, make a board."
        actions={
          !empty && (
            <ButtonLink href="/boards/new" variant="secondary" icon={<Plus />}>
              New board
            </ButtonLink>
          )
        }
      />
      <BoardTabs boards={boards} allResults />
      {empty ? (
        <Card>
          <EmptyState
            icon={<Trophy />}
            title="No results yet"
            action={<ButtonLink href="/evaluations/new">Start an evaluation</ButtonLink>}
          >
            A model appears here as soon as it has finished a task.
          </EmptyState>
        </Card>
      ) : (
        <StandingsView standings={standings} mayRun />
      )}
    </>
  );
}
