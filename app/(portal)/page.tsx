import Link from "next/link";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/access/actor";
import type { Permission } from "@/lib/core/access/permissions";
import { api, currentUser } from "@/lib/web/api";
import { nextSteps } from "./_components/next-steps";
import { readSituation } from "./_components/situation";
import { boardStep, StepCards } from "./_components/step-cards";
import { EvaluationsTable } from "./evaluations/_components/evaluations-table";
import { NewEvaluationButton } from "./evaluations/_components/new-evaluation-button";
import { PendingRequests } from "./models/_components/pending-requests";
import { TryItNow } from "./models/_components/try-it-now";

export const metadata = { title: "Home" };

const RECENT = 6;

export default async function HomePage() {
  const user = await currentUser();
  const may = (permission: Permission) => can(user, permission);
  const [recent, situation] = await Promise.all([
    may("evaluations:run") ? api.evaluations.list({ limit: RECENT }) : null,
    readSituation(may),
  ]);
  const { models, boards } = situation;
  const evaluations = recent?.evaluations ?? [];
  const steps = nextSteps({ ...situation, may, evaluated: evaluations.length > 0 });
  return (
    <>
      <PageHeader
        title={`Welcome, ${user.name}`}
        description="Find out what a language model knows about your domain, question by question."
        actions={evaluations.length > 0 && <NewEvaluationButton />}
      />
      <PendingRequests />
      {evaluations.length === 0 && models.every(({ hosting }) => hosting === "built-in") && <TryItNow />}
      {evaluations.length > 0 && (
        <Card
          flush
          title="Recent evaluations"
          actions={
            <Link href="/evaluations" className="link py-0.5">
              All evaluations
            </Link>
          }
        >
          <EvaluationsTable evaluations={evaluations} />
        </Card>
      )}
      <StepCards title="Your boards" steps={boards.map(boardStep)} />
      <StepCards title="Next steps" steps={steps} />
    </>
  );
}
