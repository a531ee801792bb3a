import type { ComponentProps } from "react";
import { ModelKindMark } from "@/components/ui/model-kind-mark";

export function ModelName({ model }: { model: { name: string } & ComponentProps<typeof ModelKindMark> }) {
  return (
    <span className="wrap-anywhere inline-flex min-w-28 items-center gap-2 font-medium text-strong">
      <ModelKindMark kind={model.kind} />
      {model.name}
    </span>
  );
}
