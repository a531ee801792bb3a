import { Download } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { FORMATS_OF } from "@/lib/core/training-data/formats";
import type { Report } from "@/lib/core/training-data/recipe";
import { SPLIT_LABELS, SPLITS, type TrainingSet } from "@/lib/features/training-sets/schemas";

const FORMAT_LABELS = {
  chat: "Axolotl chat",
  completion: "Axolotl completion",
  dpo: "Axolotl DPO",
  parquet: "Parquet",
};

export function Downloads({ set, report }: { set: TrainingSet; report: Report }) {
  return (
    <Card flush title="Export" description="Parquet also says where each row came from.">
      <ul className="divide-y">
        {FORMATS_OF[set.kind].map((format) => (
          <li key={format} className="flex flex-wrap items-center gap-2 px-5 py-2">
            <span className="grow font-medium text-strong">{FORMAT_LABELS[format]}</span>
            {SPLITS.filter((split) => report[split] > 0).map((split) => (
              <ButtonLink
                key={split}
                download
                href={`/api/v1/training-sets/${set.id}/export?format=${format}&split=${split}`}
                aria-label={`${SPLIT_LABELS[split]} rows as ${FORMAT_LABELS[format]}`}
                variant="secondary"
                size="sm"
                icon={<Download />}
              >
                {SPLIT_LABELS[split]}
              </ButtonLink>
            ))}
          </li>
        ))}
      </ul>
    </Card>
  );
}
