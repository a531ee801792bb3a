"use client";

import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { GeneratedBadge } from "@/components/scores/generated-badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checklist } from "@/components/ui/checklist";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { ModelKindMark } from "@/components/ui/model-kind-mark";
import { AUDIENCE_ROLES, type BoardChoices, type BoardSettings } from "@/lib/features/boards/schemas";
import { createBoard, removeBoard, updateBoard } from "../actions";
import { ReferenceFields, referencesIn } from "./reference-fields";

type Lists = Record<"tasks" | "modelIds" | "roles" | "userIds", string[]>;

function taskHint({ closeHold, shareable }: BoardChoices["tasks"][number]) {
  if (!closeHold) return undefined;
  return shareable
    ? "Adding it shares its scores with the whole audience."
    : "Only those whom its owner has granted its scores will see them.";
}

export function BoardForm({
  choices,
  board,
}: {
  choices: BoardChoices;
  board?: BoardSettings & { id: string };
}) {
  const router = useRouter();
  const unseenTasks = (board?.tasks ?? []).filter(
    (name) => !choices.tasks.some((task) => task.name === name),
  );
  // A model or user that is no longer offered has no box to clear, so saving takes it off the board.
  const [lists, setLists] = useState<Lists>({
    tasks: board?.tasks ?? [],
    modelIds: choices.models.map(({ id }) => id).filter((id) => board?.modelIds.includes(id)),
    userIds: choices.users.map(({ id }) => id).filter((id) => board?.userIds.includes(id)),
    roles: board?.roles ?? [],
  });
  const list = (name: keyof Lists) => ({
    name,
    chosen: lists[name],
    onChange: (chosen: string[]) => setLists({ ...lists, [name]: chosen }),
  });

  function save(form: FormData) {
    const roles = AUDIENCE_ROLES.filter((role) => lists.roles.includes(role));
    const settings = {
      ...lists,
      roles,
      references: referencesIn(form),
      name: String(form.get("name")),
      description: String(form.get("description")),
    };
    return board ? updateBoard({ id: board.id, ...settings }) : createBoard(settings);
  }

  return (
    <Form action={save} onSuccess={({ id }) => router.push(`/boards/${id}`)} className="space-y-6">
      <Card title="Contents">
        <div className="grid gap-5 md:grid-cols-2">
          <TextField label="Name" name="name" defaultValue={board?.name} required />
          <TextField label="Description (optional)" name="description" defaultValue={board?.description} />
          <Checklist
            label="Tasks"
            {...list("tasks")}
            hint="A task is listed once it has been evaluated."
            options={[
              ...choices.tasks.map((task) => ({
                value: task.name,
                label: task.name,
                aside: (
                  <>
                    {task.generated && <GeneratedBadge />}
                    {task.closeHold && <CloseHoldBadge />}
                  </>
                ),
                hint: taskHint(task),
              })),
              ...unseenTasks.map((name) => ({
                value: name,
                label: name,
                hint: "It has no scores that you may see. If it comes to have some, the board shows them.",
              })),
            ]}
          />
          <Checklist
            label="Models"
            {...list("modelIds")}
            options={choices.models.map(({ id, name, kind }) => ({
              value: id,
              label: name,
              mark: <ModelKindMark kind={kind} />,
            }))}
          />
        </div>
      </Card>
      <ReferenceFields tasks={lists.tasks} stored={board?.references} />
      <Card
        title="Audience"
        description="No one else can find this board, not even another evaluator or an administrator."
      >
        <div className="grid gap-5 md:grid-cols-2">
          <Checklist
            label="Roles"
            {...list("roles")}
            options={AUDIENCE_ROLES.map((role) => ({ value: role, label: `All ${role}s` }))}
          />
          <Checklist
            label="Users"
            {...list("userIds")}
            options={choices.users.map(({ id, name, email }) => ({
              value: id,
              label: name,
              hint: email !== name && email,
            }))}
          />
        </div>
      </Card>
      <div className="flex gap-2">
        <SubmitButton>{board ? "Save board" : "Make board"}</SubmitButton>
        <ButtonLink href={board ? `/boards/${board.id}` : "/leaderboard"} variant="secondary">
          Cancel
        </ButtonLink>
        {board && (
          <ConfirmButton
            className="ml-auto"
            icon={<Trash2 />}
            title="Delete this board?"
            description="Its audience loses it at once. The results stay."
            confirmLabel="Delete board"
            action={() => removeBoard({ id: board.id })}
            onSuccess={() => router.replace("/leaderboard")}
          >
            Delete
          </ConfirmButton>
        )}
      </div>
    </Form>
  );
}
