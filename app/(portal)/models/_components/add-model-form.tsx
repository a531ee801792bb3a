"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { addModel } from "@/app/(portal)/models/actions";
import { CheckboxField, FieldGroup } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ServerSummary } from "@/lib/features/models/schemas";
import { type DetailChoices, DetailFields, detailsIn } from "./detail-fields";
import { ReplicaFields, replicaIn } from "./replica-fields";

function add(form: FormData) {
  const first = replicaIn(form);
  const others = form.getAll("replicas").map((id) => ({ ...first, serverId: String(id) }));
  return addModel({ ...detailsIn(form), replicas: [first, ...others] });
}

type AddModelFormProps = DetailChoices & { servers: ServerSummary[]; firstServerId: string };

export function AddModelForm({ servers, firstServerId, ...choices }: AddModelFormProps) {
  const router = useRouter();
  const [serverId, setServerId] = useState(firstServerId);
  const others = servers.filter(({ id }) => id !== serverId);
  return (
    <Form action={add} onSuccess={({ id }) => router.push(`/models/${id}`)}>
      <ReplicaFields servers={servers} serverId={serverId} onServerChange={setServerId} />
      {others.length > 0 && (
        <FieldGroup
          label="Replicas"
          name="replicas"
          hint="Other servers with the same weights under the same name. They share an evaluation's questions."
        >
          {others.map(({ id, url }) => (
            <CheckboxField key={id} name="replicas" value={id} label={url} />
          ))}
        </FieldGroup>
      )}
      <DetailFields {...choices} />
      <SubmitButton>Probe and add</SubmitButton>
    </Form>
  );
}
