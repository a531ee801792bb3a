import { Plus } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/access/actor";
import { api, currentUser } from "@/lib/web/api";
import { Catalogue } from "./_components/catalogue";

export const metadata = { title: "Tasks" };

export default async function TasksPage() {
  const manages = can(await currentUser(), "tasks:manage");
  return (
    <>
      <PageHeader
        title="Tasks"
        description="A task says which questions a model is asked, in what words, and how its answers are scored."
        actions={
          manages && (
            <>
              <ButtonLink variant="secondary" href="/datasets/new">
                Import a question bank
              </ButtonLink>
              <ButtonLink variant="secondary" href="/tasks/build">
                Build from a corpus
              </ButtonLink>
              <ButtonLink icon={<Plus />} href="/tasks/new">
                Write a task
              </ButtonLink>
            </>
          )
        }
      />
      <Catalogue tasks={await api.tasks.list()} manages={manages} />
    </>
  );
}
