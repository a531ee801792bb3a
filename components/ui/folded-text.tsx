import { TextBlock } from "./text-block";

/** A file or command under its name, which opens it. */
export function FoldedText({ title, open, children }: { title: string; open?: boolean; children: string }) {
  return (
    <details open={open}>
      <summary className="py-1 font-medium">{title}</summary>
      <TextBlock className="mt-1 mb-2">{children}</TextBlock>
    </details>
  );
}
