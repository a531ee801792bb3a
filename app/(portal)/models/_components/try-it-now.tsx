import { Card } from "@/components/ui/card";
import { can } from "@/lib/core/access/actor";
import { currentUser } from "@/lib/web/api";
import { TryModelButton } from "./try-model-button";

const STARTERS = [
  {
    name: "SmolLM2-135M-Instruct",
    size: "270 MB",
    pitch: "For a quick look. It is too small to do much better than a guess.",
  },
  {
    name: "SmolLM2-1.7B-Instruct",
    size: "3.4 GB",
    pitch: "One that knows something. It takes longer to download and to answer.",
  },
];

/** Shown only to someone who may both add a model and evaluate it, as the first account may. */
export async function TryItNow() {
  const user = await currentUser();
  if (!can(user, "servers:manage") || !can(user, "evaluations:all")) return null;
  return (
    <Card
      title="Try it now"
      description="Download a small open model from Hugging Face and score it on the sample doctrine questions. It runs on this machine, so you need no server."
    >
      <ul className="grid gap-4 sm:grid-cols-2">
        {STARTERS.map(({ name, size, pitch }, place) => (
          <li key={name} className="flex flex-col gap-1 rounded-lg border p-4">
            <p className="flex flex-wrap items-baseline justify-between gap-x-3">
              <span className="font-semibold text-strong">{name}</span>
              <span className="text-muted text-xs">{size} download</span>
            </p>
            <p className="mb-3 grow text-muted">{pitch}</p>
            <TryModelButton hubName={`HuggingFaceTB/${name}`} variant={place === 0 ? "primary" : "secondary"}>
              Try {name}
            </TryModelButton>
          </li>
        ))}
      </ul>
    </Card>
  );
}
