import { boardView } from "@/lib/features/boards/schemas";
import { api } from "@/lib/web/api";
import { Report } from "./_components/report";

export const metadata = { title: "Evaluation report" };

export default async function AllResultsReportPage({ searchParams }: { searchParams: Promise<unknown> }) {
  const view = boardView.parse(await searchParams);
  return (
    <Report
      title="All results"
      back="/leaderboard"
      standings={await api.boards.allResults(view)}
      view={view}
    />
  );
}
