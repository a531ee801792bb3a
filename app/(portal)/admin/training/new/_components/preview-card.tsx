import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Tabs } from "@/components/ui/tabs";
import { TextBlock } from "@/components/ui/text-block";

interface PreviewCardProps {
  complete: boolean;
  files?: { path: string; text: string }[];
  problem?: string;
}

export function PreviewCard({ complete, files, problem }: PreviewCardProps) {
  return (
    <Card title="What will be sent" description="The job's own files differ from these only in its id.">
      {files && (
        <Tabs
          tabs={files.map(({ path, text }) => ({ label: path, content: <TextBlock>{text}</TextBlock> }))}
        />
      )}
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
