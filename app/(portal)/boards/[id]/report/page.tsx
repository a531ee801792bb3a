import { Report } from "@/app/(portal)/leaderboard/report/_components/report";
import { boardView } from "@/lib/features/boards/schemas";
import { api } from "@/lib/web/api";

export const metadata = { title: "Evaluation report" };

interface ReportPageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<{ as?: string }>;
}

export default async function BoardReportPage({ params, searchParams }: ReportPageProps) {
  const [{ id }, query] = await Promise.all([params, searchParams]);
  const view = boardView.parse(query);
  const as = query.as === "leader" ? query.as : undefined;
  const { board, ...standings } = await api.boards.get({ id, as, ...view });
  const back = `/boards/${id}${as ? "?as=leader" : ""}`;
  return (
    <Report
      title={board.name}
      description={board.description}
      back={back}
      standings={standings}
      view={view}
    />
  );
}
