import { Eye, Pencil, Trophy, Users, Vote } from "lucide-react";
import { BoardTabs } from "@/app/(portal)/leaderboard/_components/board-tabs";
import { StandingsView } from "@/app/(portal)/leaderboard/_components/standings-view";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/access/actor";
import { counted } from "@/lib/core/text/numbers";
import { type BoardSettings, boardView } from "@/lib/features/boards/schemas";
import { api, currentUser } from "@/lib/web/api";

export const metadata = { title: "Board" };

function describeAudience({ roles, userIds }: BoardSettings): string {
  const parts = [
    ...roles.map((role) => `all ${role}s`),
    ...(userIds.length ? [counted(userIds.length, "user")] : []),
  ];
  return parts.length ? `Shared with ${new Intl.ListFormat("en").format(parts)}` : "Only you";
}

interface BoardPageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<{ as?: string }>;
}

export default async function BoardPage({ params, searchParams }: BoardPageProps) {
  const [{ id }, query, user] = await Promise.all([params, searchParams, currentUser()]);
  const as = query.as === "leader" ? query.as : undefined;
  const [{ board, ...standings }, boards] = await Promise.all([
    api.boards.get({ id, as, ...boardView.parse(query) }),
    api.boards.list(),
  ]);
  const { settings } = board;
  const lacking = settings?.tasks.filter((name) => !standings.tasks.some((task) => task.name === name)) ?? [];
  return (
    <>
      {as && (
        <Callout
          title="You are previewing this board as a leader"
          action={
            <ButtonLink href={`/boards/${id}`} variant="secondary" size="sm">
              End the preview
            </ButtonLink>
          }
        >
          A leader in its audience sees this, and any close-hold score that its owner has granted them.
        </Callout>
      )}
      <PageHeader
        title={board.name}
        description={board.description || `Made by ${board.maker}`}
        badges={settings && <Badge icon={<Users />}>{describeAudience(settings)}</Badge>}
        actions={
          <>
            <ButtonLink href={`/chat/ratings?board=${id}`} variant="secondary" icon={<Vote />}>
              Chat ratings
            </ButtonLink>
            {settings && (
              <>
                <ButtonLink href={`/boards/${id}?as=leader`} variant="secondary" icon={<Eye />}>
                  Preview as a leader
                </ButtonLink>
                <ButtonLink href={`/boards/${id}/edit`} variant="secondary" icon={<Pencil />}>
                  Edit
                </ButtonLink>
              </>
            )}
          </>
        }
      />
      {!as && <BoardTabs boards={boards} current={board.id} allResults={can(user, "boards:manage")} />}
      {lacking.length > 0 && (
        <Callout tone="neutral">
          These models have no results that you may see on {lacking.join(", ")}.
        </Callout>
      )}
      {standings.tasks.length > 0 ? (
        <StandingsView standings={standings} board={id} mayRun={!as && can(user, "boards:manage")} />
      ) : (
        <Card>
          <EmptyState
            icon={<Trophy />}
            title="No results to show yet"
            action={settings && <ButtonLink href="/evaluations/new">Start an evaluation</ButtonLink>}
          >
            Scores appear here once this board's models have been evaluated on its tasks.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
