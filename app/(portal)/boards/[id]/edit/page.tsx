import { forbidden } from "next/navigation";
import { BoardForm } from "@/app/(portal)/boards/_components/board-form";
import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/web/api";

export const metadata = { title: "Edit board" };

export default async function EditBoardPage({ params }: { params: Promise<{ id: string }> }) {
  const { board } = await api.boards.get(await params);
  if (!board.settings) forbidden();
  return (
    <>
      <PageHeader title="Edit board" back={{ href: `/boards/${board.id}`, label: board.name }} />
      <BoardForm choices={await api.boards.choices()} board={{ id: board.id, ...board.settings }} />
    </>
  );
}
