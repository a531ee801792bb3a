import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/web/api";
import { BoardForm } from "../_components/board-form";

export const metadata = { title: "New board" };

export default async function NewBoardPage() {
  const choices = await api.boards.choices();
  return (
    <>
      <PageHeader
        title="New board"
        description="A board shows the scores that you choose to the people that you choose. It reveals no question."
        back={{ href: "/leaderboard", label: "Leaderboard" }}
      />
      <BoardForm choices={choices} />
    </>
  );
}
