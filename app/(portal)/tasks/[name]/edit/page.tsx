import { forbidden } from "next/navigation";
import { nameFrom } from "@/app/(portal)/tasks/_components/links";
import { TaskEditor } from "@/app/(portal)/tasks/_components/task-editor";
import { api, requirePage } from "@/lib/web/api";

export const metadata = { title: "Edit a task" };

export default async function EditTaskPage({ params }: { params: Promise<{ name: string }> }) {
  await requirePage("tasks:manage");
  const name = await nameFrom(params);
  if (!(await api.tasks.get({ name })).mayChange) forbidden();
  return (
    <TaskEditor
      title={`Edit ${name}`}
      description="Scores so far keep the version that they were made with. The next evaluation makes a new one."
      initial={(await api.tasks.source({ name })).source}
      name={name}
    />
  );
}
