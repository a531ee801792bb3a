import { Boxes, Plus } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/access/actor";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { api, currentUser } from "@/lib/web/api";
import { AddBuiltInModel } from "./_components/add-built-in-model";
import { hostOf } from "./_components/host-of";
import { ModelTable } from "./_components/model-table";
import { TryItNow } from "./_components/try-it-now";

export const metadata = { title: "Models" };

export default async function ModelsPage({ searchParams }: ListPageProps) {
  const manages = can(await currentUser(), "servers:manage");
  const models = await api.models.list();
  const archived = new Set(manages ? await api.models.listArchived() : []);
  const { list, rows } = pageOf([...models, ...archived], await searchParams, {
    text: (model) => [model.name, model.kind, model.owner?.name, hostOf(model), model.cluster, ...model.urls],
    sorts: {
      name: ({ name }) => name,
      kind: ({ kind }) => kind,
      host: hostOf,
      "-context": ({ profile }) => profile?.contextLength,
    },
    last: (model) => archived.has(model),
  });
  const inUse = rows.filter((model) => !archived.has(model));
  const kept = rows.filter((model) => archived.has(model));
  return (
    <>
      <PageHeader
        title="Models"
        description="Each name stands for one set of weights, on your servers or on the built-in runner."
        actions={
          manages && (
            <>
              <AddBuiltInModel />
              <ButtonLink href="/models/new" icon={<Plus />}>
                Add from a server
              </ButtonLink>
            </>
          )
        }
      />
      {models.length === 0 && (
        <Card flush>
          <EmptyState icon={<Boxes />} title="No models yet">
            {manages
              ? "Add one from a server, or let the built-in runner download one from Hugging Face."
              : "An administrator adds them."}
          </EmptyState>
        </Card>
      )}
      {models.length === 0 && <TryItNow />}
      <List list={list} of="models">
        {inUse.length > 0 && (
          <Card flush>
            <ModelTable label="Models" models={inUse} />
          </Card>
        )}
        {kept.length > 0 && (
          <Card
            flush
            title="Archived"
            description="Kept for their results. They cannot be evaluated until restored."
          >
            <ModelTable label="Archived models" models={kept} />
          </Card>
        )}
      </List>
    </>
  );
}
