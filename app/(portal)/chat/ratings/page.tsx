import { Vote } from "lucide-react";
import { ChatHeader } from "@/app/(portal)/chat/_components/chat-header";
import { IntervalBar } from "@/components/scores/interval-bar";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { MIN_CONTESTS } from "@/lib/core/stats/bradley-terry";
import { counted } from "@/lib/core/text/numbers";
import { api } from "@/lib/web/api";

export const metadata = { title: "Chat ratings" };

export default async function RatingsPage({
  searchParams,
}: {
  searchParams: Promise<{ board?: string; named?: string }>;
}) {
  const query = await searchParams;
  const named = query.named === "true";
  const { board, votes, models } = await api.votes.ratings({ board: query.board, named });
  const ends = models.flatMap(({ rating }) => (rating ? [rating.low, rating.high] : []));
  const scale = { low: Math.min(...ends), high: Math.max(...ends) };
  const other = new URLSearchParams({ ...(board && { board: board.id }), named: String(!named) });
  const rows = models.map(({ id, name, rating, wins, ties, losses, allBad }) => ({
    key: id,
    cells: [
      name,
      rating ? Math.round(rating.value) : "Too few votes",
      rating && `${Math.round(rating.low)} to ${Math.round(rating.high)}`,
      rating && <IntervalBar key="bar" score={rating} scale={scale} mark={1000} />,
      ...[wins, ties, losses, allBad],
    ],
  }));
  return (
    <>
      {board ? (
        <PageHeader title="Chat ratings" back={{ href: `/boards/${board.id}`, label: board.name }} />
      ) : (
        <ChatHeader current="/chat/ratings" />
      )}
      <Card
        flush
        title={counted(votes, named ? "vote" : "blind vote")}
        description={`Bradley-Terry ratings average 1000, and a lead of 100 points wins 64% of the time. A model needs ${MIN_CONTESTS} votes that link it to the others.`}
        actions={
          <ButtonLink href={`/chat/ratings?${other}`} variant="secondary" size="sm">
            {named ? "Count only blind votes" : "Also count votes with names showing"}
          </ButtonLink>
        }
      >
        {rows.length > 0 ? (
          <PlainTable
            label="Ratings"
            head={["Model", "Rating", "95% interval", "", "Wins", "Ties", "Losses", "All bad"]}
            rows={rows}
          />
        ) : (
          <EmptyState icon={<Vote />} title={named ? "No votes yet" : "No blind votes yet"}>
            Testers vote on replies in chat.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
