"use client";

import { useRouter } from "next/navigation";
import { deleteTask } from "@/app/(portal)/tasks/actions";
import { ConfirmButton } from "@/components/ui/confirm-button";

export function DeleteTask({ name }: { name: string }) {
  const router = useRouter();
  return (
    <ConfirmButton
      title={`Delete ${name}?`}
      description="It can no longer be evaluated. Its results and its data stay."
      confirmLabel="Delete the task"
      action={() => deleteTask({ name })}
      onSuccess={() => router.push("/tasks")}
    >
      Delete
    </ConfirmButton>
  );
}
