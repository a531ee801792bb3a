import { ListOrdered } from "lucide-react";
import { ChatHeader } from "@/app/(portal)/chat/_components/chat-header";
import { NewSetButton, SetActions } from "@/app/(portal)/chat/_components/prompt-set-actions";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { counted } from "@/lib/core/text/numbers";
import { api } from "@/lib/web/api";

export const metadata = { title: "Prompt sets" };

export default async function PromptSetsPage({ searchParams }: ListPageProps) {
  const { list, rows } = pageOf(await api.promptSets.list(), await searchParams, {
    text: ({ name, maker, prompts }) => [name, maker, ...prompts],
    sorts: { name: ({ name }) => name },
  });
  return (
    <>
      <ChatHeader current="/chat/prompt-sets" actions={<NewSetButton />} />
      <List
        list={list}
        of="prompt sets"
        empty={
          <EmptyState icon={<ListOrdered />} title="No prompt sets yet">
            Save your team's standard questions once, and replay them against each new model.
          </EmptyState>
        }
      >
        {rows.map((set) => (
          <Card
            key={set.id}
            title={set.name}
            description={`Made by ${set.maker}`}
            actions={<SetActions set={set} />}
          >
            <details>
              <summary className="text-brand">{counted(set.prompts.length, "prompt")}</summary>
              <ol className="wrap-anywhere mt-2 list-decimal space-y-1 whitespace-pre-wrap pl-8">
                {set.prompts.map((prompt, place) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: a prompt is its place
                  <li key={place}>{prompt}</li>
                ))}
              </ol>
            </details>
          </Card>
        ))}
      </List>
    </>
  );
}
