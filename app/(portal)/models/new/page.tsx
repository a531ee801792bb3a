import { Server } from "lucide-react";
import { AddModelForm } from "@/app/(portal)/models/_components/add-model-form";
import { RegisterServer } from "@/app/(portal)/servers/_components/server-dialogs";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/web/api";

export const metadata = { title: "Add a model" };

export default async function NewModelPage({ searchParams }: { searchParams: Promise<{ server?: string }> }) {
  const owners = await api.models.listOwners();
  const [{ server: wanted }, known, models] = await Promise.all([
    searchParams,
    api.servers.list(),
    api.models.list(),
  ]);
  const servers = known.filter(({ approved }) => approved);
  const first = servers.find(({ id }) => id === wanted) ?? servers[0];
  return (
    <>
      <PageHeader
        back={{ href: "/models", label: "Models" }}
        title="Add a model"
        description="MilBench probes it with a few harmless prompts to find what its server can do."
        actions={first && <RegisterServer key={first.id} />}
      />
      <Card className="max-w-2xl">
        {first ? (
          <AddModelForm key={first.id} firstServerId={first.id} {...{ servers, models, owners }} />
        ) : (
          <EmptyState icon={<Server />} title="Register a server first" action={<RegisterServer />}>
            You then pick from the models that it serves.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
