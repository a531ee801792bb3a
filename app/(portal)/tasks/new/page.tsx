import { TaskEditor } from "@/app/(portal)/tasks/_components/task-editor";
import { api, requirePage } from "@/lib/web/api";

export const metadata = { title: "New task" };

/** The sample has its data at every site, so a new task starts with a working preview. */
const STARTER = "doctrine-sample";
const HINT = "# For your own data, set dataset_path to its name and remove dataset_kwargs.\n";

export default async function NewTaskPage({ searchParams }: { searchParams: Promise<{ copy?: string }> }) {
  await requirePage("tasks:manage");
  const { copy } = await searchParams;
  const { source } = await api.tasks.source({
    name: copy ?? STARTER,
    copyAs: copy ? `${copy.slice(0, 190)}_copy` : "my_task",
  });
  return (
    <TaskEditor
      title={copy ? `Copy ${copy}` : "New task"}
      description="Write it as for lm-evaluation-harness. dataset_path is the name of a dataset here, or owner/name on the Hugging Face Hub."
      initial={copy ? source : HINT + source.replace(/^metadata:\n(?: .*\n)*/m, "")}
      name={copy}
      copy
    />
  );
}
