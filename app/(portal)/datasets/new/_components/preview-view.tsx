import { RowList } from "@/app/(portal)/datasets/_components/row-view";
import { Card } from "@/components/ui/card";
import { TextBlock } from "@/components/ui/text-block";
import type { ImportPreview } from "@/lib/features/imports/schemas";

export function PreviewView({ preview: { isBank, splits, prompt } }: { preview: ImportPreview }) {
  const shown = isBank && splits.length > 1 ? splits.filter(({ name }) => name !== "dev") : splits;
  return (
    <>
      {prompt && (
        <Card title="The exact prompt" description="What a model is sent for the first scored question.">
          <TextBlock>{prompt}</TextBlock>
        </Card>
      )}
      {shown.map(({ name, rows }) => {
        const title = isBank ? "The first questions" : `The first rows of ${name}`;
        return (
          <Card
            flush
            key={name}
            title={title}
            description={isBank && "Check that the right answers are marked."}
          >
            <RowList label={title} rows={rows} asQuestions={isBank} />
          </Card>
        );
      })}
    </>
  );
}
