import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { formatDuration } from "@/lib/core/jobs/progress";
import { figure } from "@/lib/core/text/numbers";
import { api } from "@/lib/web/api";
import { SetView } from "./_components/set-view";

export const metadata = { title: "Synthetic Q&A" };

export default async function SynthesisPage({ params }: { params: Promise<{ id: string }> }) {
  const set = await api.synthesis.get(await params);
  const { recipe, usage } = set;
  return (
    <>
      <SetView stored={set} />
      <Card title="Settings">
        <Facts
          facts={{
            Corpus: set.corpus.name,
            Chunks: figure(set.chunks),
            Publications: set.types.join(", ") || "All types",
            Target: set.target && `${figure(set.target)} pairs`,
            Generator: set.generator?.name,
            Judge: set.judge?.name,
            Attempts: `Up to ${recipe.attempts}, then ${recipe.dropWholeChunk ? "the whole chunk" : "that category"} is left out`,
            Spent:
              usage.calls > 0 &&
              `${figure(usage.calls)} calls, about ${figure(usage.promptTokens + usage.replyTokens)} tokens, ${formatDuration(usage.seconds)}`,
          }}
        />
      </Card>
    </>
  );
}
