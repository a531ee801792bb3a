import Link from "next/link";
import { EditModel, RemoveOrRestore } from "@/app/(portal)/models/_components/model-actions";
import { ModelCard } from "@/app/(portal)/models/_components/model-card";
import { ModelFindings } from "@/app/(portal)/models/_components/model-findings";
import { ModelStatus } from "@/app/(portal)/models/_components/model-status";
import { Replicas } from "@/app/(portal)/models/_components/replicas";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { ModelKindMark } from "@/components/ui/model-kind-mark";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/access/actor";
import { api, currentUser } from "@/lib/web/api";

export const metadata = { title: "Model" };

export default async function ModelPage({ params }: { params: Promise<{ id: string }> }) {
  const user = await currentUser();
  const manages = can(user, "servers:manage");
  const model = await api.models.get(await params);
  const [models, owners, servers] = manages
    ? await Promise.all([api.models.list(), api.models.listOwners(), api.servers.list()])
    : [[], [], []];
  const { parent, hosting } = model;

  return (
    <>
      <PageHeader
        back={{ href: "/models", label: "Models" }}
        title={model.name}
        badges={<ModelStatus status={model.status} />}
        actions={
          <>
            {manages && <RemoveOrRestore model={model} />}
            {manages && <EditModel {...{ model, models, owners }} />}
            {model.evaluable && <ButtonLink href={`/evaluations/new?model=${model.id}`}>Evaluate</ButtonLink>}
          </>
        }
      />
      {model.status === "not-served" && (
        <Callout
          tone="neutral"
          action={
            model.owner?.id === user.id && (
              <ButtonLink variant="secondary" size="sm" href={`/admin/serving/new?model=${model.id}`}>
                Serve it again
              </ButtonLink>
            )
          }
        >
          Its job on the cluster has ended. Its scores stay, and it answers again once its trainer serves it.
        </Callout>
      )}
      {model.status === "displaced" && (
        <Callout tone="warning" title="Other weights are served in its place">
          Its scores belong to the earlier weights, so it is not evaluated until those are back. An
          administrator can add the new weights as a model of their own.
        </Callout>
      )}
      <div className="grid items-start gap-6 lg:grid-cols-[2fr_3fr]">
        <Card title="Details">
          <Facts
            facts={{
              Kind: <ModelKindMark kind={model.kind} labelled />,
              Parent: parent && (
                <Link className="link" href={`/models/${parent.id}`}>
                  {parent.name}
                </Link>
              ),
              Size: model.billions && `${model.billions} billion parameters`,
              Licence: model.licence,
              Owner: model.owner?.name,
              "Runs on":
                hosting === "built-in"
                  ? "The built-in runner"
                  : model.cluster && `The cluster ${model.cluster}`,
              Source: hosting === "built-in" && model.reference,
              "Close-hold": model.cleared ? "Cleared" : "Not cleared: public tasks only",
            }}
          />
        </Card>
        <ModelFindings model={model} manages={manages} />
      </div>
      <ModelCard id={model.id} />
      {hosting === "server" && !model.cluster && can(user, "servers:propose") && (
        <Replicas {...{ model, servers, manages }} />
      )}
    </>
  );
}
