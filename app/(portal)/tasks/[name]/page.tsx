import Link from "next/link";
import { reviewHref } from "@/app/(portal)/review/_components/review-href";
import { BuiltShortcuts } from "@/app/(portal)/task-builds/_components/shortcuts-card";
import { DataBadge } from "@/app/(portal)/tasks/_components/data-state";
import { DeleteTask } from "@/app/(portal)/tasks/_components/delete-task";
import { evaluateHref, nameFrom, taskHref } from "@/app/(portal)/tasks/_components/links";
import { StoredPreview } from "@/app/(portal)/tasks/_components/preview-card";
import { TaskFacts, WhatItNeeds } from "@/app/(portal)/tasks/_components/task-overview";
import { Versions } from "@/app/(portal)/tasks/_components/versions";
import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { GeneratedBadge } from "@/components/scores/generated-badge";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { TextBlock } from "@/components/ui/text-block";
import { can } from "@/lib/core/access/actor";
import type { TaskDetail } from "@/lib/features/tasks/schemas";
import { attempt } from "@/lib/web/action";
import { api, currentUser } from "@/lib/web/api";

export const metadata = { title: "Task" };

interface Props {
  params: Promise<{ name: string }>;
  /** `version` shows that version's source. `show` reveals a close-hold task, which is recorded. */
  searchParams: Promise<{ version?: string; show?: string }>;
}

function Actions({ task, manages }: { task: TaskDetail; manages: boolean }) {
  const { name, mayRead, mayChange } = task;
  return (
    <>
      {mayChange && <DeleteTask name={name} />}
      {task.mayExport && task.data === "ready" && (
        <ButtonLink variant="secondary" download href={`/api/v1${taskHref(name)}/export`}>
          Export
        </ButtonLink>
      )}
      {manages && mayRead && !task.problem && (
        <ButtonLink variant="secondary" href={`/tasks/new?${new URLSearchParams({ copy: name })}`}>
          Make a copy
        </ButtonLink>
      )}
      {manages && mayRead && task.kind === "task" && task.data === "ready" && !task.problem && (
        <ButtonLink variant="secondary" href={reviewHref(name)}>
          Review questions
        </ButtonLink>
      )}
      {mayChange && mayRead && (
        <ButtonLink variant="secondary" href={`${taskHref(name)}/edit`}>
          Edit
        </ButtonLink>
      )}
      {task.mayRun && task.data !== "missing" && <ButtonLink href={evaluateHref(name)}>Evaluate</ButtonLink>}
    </>
  );
}

async function Source({ name, version }: { name: string; version?: number }) {
  const { data, error } = await attempt(api.tasks.source, { name, version });
  const current = (
    <Link className="link" href="?show#source" prefetch={false}>
      Show the current source
    </Link>
  );
  return (
    <div id="source">
      <Card title={version ? `Source of version ${version}` : "Source"} actions={version && current}>
        {error ? <Callout tone="warning">{error.message}</Callout> : <TextBlock>{data.source}</TextBlock>}
      </Card>
    </div>
  );
}

function Members({ members }: Pick<TaskDetail, "members">) {
  return (
    <Card title="Tasks">
      <ul className="gap-x-6 space-y-1 sm:columns-2">
        {members.map((name) => (
          <li key={name} className="wrap-anywhere">
            {name.includes("::") ? (
              name
            ) : (
              <Link className="link" href={taskHref(name)} prefetch={false}>
                {name}
              </Link>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

export default async function TaskPage({ params, searchParams }: Props) {
  const manages = can(await currentUser(), "tasks:manage");
  const task = await api.tasks.get({ name: await nameFrom(params) });
  const query = await searchParams;
  const version = task.versions.find(({ number }) => String(number) === query.version)?.number;
  const shown = task.mayRead && (!task.closeHold || "show" in query || version !== undefined);
  const previewed = shown && task.kind === "task" && task.data === "ready";
  return (
    <>
      <PageHeader
        back={{ href: "/tasks", label: "Tasks" }}
        title={task.title ?? task.name}
        description={task.summary}
        badges={
          <>
            <DataBadge task={task} />
            {task.closeHold && <CloseHoldBadge />}
            {task.generated && <GeneratedBadge />}
          </>
        }
        actions={<Actions task={task} manages={manages} />}
      />
      <WhatItNeeds task={task} manages={manages} />
      {task.closeHold && !shown && (
        <Callout
          tone="neutral"
          action={
            task.mayRead && (
              <ButtonLink variant="secondary" href="?show">
                Show its prompts and source
              </ButtonLink>
            )
          }
        >
          {task.mayRead
            ? "Its questions are close-hold. Each look at them is recorded."
            : "Its questions are close-hold, and you may not see them or its source."}
        </Callout>
      )}
      <div
        className={`grid items-start gap-6 ${previewed || task.members[0] ? "lg:grid-cols-[2fr_3fr]" : ""}`}
      >
        <TaskFacts task={task} manages={manages} />
        {previewed && <StoredPreview name={task.name} />}
        {task.members.length > 0 && <Members members={task.members} />}
      </div>
      {task.generated && manages && <BuiltShortcuts name={task.name} />}
      {task.kind === "task" && <Versions versions={task.versions} />}
      {(shown || version) && <Source name={task.name} version={version} />}
    </>
  );
}
