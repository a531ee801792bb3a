import { Library } from "lucide-react";
import { BuildForm } from "@/app/(portal)/task-builds/_components/build-form";
import { BACK_TO_BUILDS } from "@/app/(portal)/task-builds/_components/links";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { api, requirePage } from "@/lib/web/api";

export const metadata = { title: "Build tasks" };

export default async function NewBuildPage() {
  await requirePage("tasks:manage");
  const corpora = (await api.corpora.reservable()).filter(({ ready }) => ready > 0);
  return (
    <>
      <PageHeader
        title="Build tasks"
        back={BACK_TO_BUILDS}
        description="The tasks are close-hold, and belong to all evaluators."
      />
      {corpora.length > 0 ? (
        <BuildForm corpora={corpora} models={await api.models.list()} />
      ) : (
        <Card>
          <EmptyState icon={<Library />} title="No corpus has documents yet">
            A trainer adds publications to a corpus, on the Corpora page.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
