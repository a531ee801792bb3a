import { Boxes, Plus } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/access/actor";
import { api, currentUser } from "@/lib/web/api";
import { AddBuiltInModel } from "./_components/add-built-in-model";
import { ModelTable } from "./_components/model-table";
import { TryItNow } from "./_components/try-it-now";

export const metadata = { title: "Models" };

export default async function ModelsPage() {
  const manages = can(await currentUser(), "servers:manage");
  const models = await api.models.list();
  const archived = manages ? await api.models.listArchived() : [];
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
      <Card flush>
        {models.length > 0 ? (
          <ModelTable label="Models" models={models} />
        ) : (
          <EmptyState icon={<Boxes />} title="No models yet">
            {manages
              ? "Add one from a server, or let the built-in runner download one from Hugging Face."
              : "An administrator adds them."}
          </EmptyState>
        )}
      </Card>
      {models.length === 0 && <TryItNow />}
      {archived.length > 0 && (
        <Card
          flush
          title="Archived"
          description="Kept for their results. They cannot be evaluated until restored."
        >
          <ModelTable label="Archived models" models={archived} />
        </Card>
      )}
    </>
  );
}
