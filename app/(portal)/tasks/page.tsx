import { Plus } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/access/actor";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { api, currentUser } from "@/lib/web/api";
import { Catalogue } from "./_components/catalogue";

export const metadata = { title: "Tasks" };

export default async function TasksPage({ searchParams }: ListPageProps) {
  const manages = can(await currentUser(), "tasks:manage");
  const { list, rows } = pageOf(await api.tasks.list(), await searchParams, {
    text: ({ name, title, summary, tags }) => [name, title, summary, ...tags],
    sorts: {
      name: ({ name, title }) => title ?? name,
      "-rows": ({ rows }) => rows,
      data: ({ data }) => data,
    },
    last: ({ shipped }) => shipped,
  });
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
              <ButtonLink variant="secondary" href="/task-builds">
                Build from a corpus
              </ButtonLink>
              <ButtonLink icon={<Plus />} href="/tasks/new">
                Write a task
              </ButtonLink>
            </>
          )
        }
      />
      <List list={list} of="tasks">
        <Catalogue tasks={rows} manages={manages} />
      </List>
    </>
  );
}
