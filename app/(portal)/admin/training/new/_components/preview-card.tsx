import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { FoldedText } from "@/components/ui/folded-text";

interface PreviewCardProps {
  complete: boolean;
  files?: { path: string; text: string }[];
  problem?: string;
}

export function PreviewCard({ complete, files, problem }: PreviewCardProps) {
  return (
    <Card title="What will be sent" description="The job's own files differ from these only in its id.">
      {files?.map(({ path, text }) => (
        <FoldedText key={path} title={path} open={path.endsWith(".yml")}>
          {text}
        </FoldedText>
      ))}
      {problem && <Callout tone="warning">{problem}</Callout>}
      {!files && !problem && (
        <p className="text-muted">
          {complete
            ? "Writing the files…"
            : "The Axolotl YAML and the batch script appear once the form is complete."}
        </p>
      )}
    </Card>
  );
}
