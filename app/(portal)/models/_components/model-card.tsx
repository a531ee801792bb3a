import Link from "next/link";
import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { FoldedText } from "@/components/ui/folded-text";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/access/actor";
import { METHOD_LABELS, STAGE_LABELS } from "@/lib/core/recipes/recipe";
import { counted } from "@/lib/core/text/numbers";
import type { LineageEntry } from "@/lib/features/lineage/schemas";
import type { TrainingJob } from "@/lib/features/training/schemas";
import { api, currentUser } from "@/lib/web/api";
import { DeclareLineage } from "./declare-lineage";

const code = (text?: string | null) => text && <code className="font-mono text-[13px]">{text}</code>;

function JobFacts({ job }: { job: TrainingJob }) {
  const { stages } = job.request.recipe;
  return (
    <div className="space-y-3">
      <Facts
        facts={{
          Job: (
            <>
              <Link className="link" href={`/admin/training/${job.id}`}>
                {job.name}
              </Link>
              , started by {job.createdBy}, <Time value={job.createdAt} />
            </>
          ),
          "Base model": job.base,
          Recipe: stages
            .map(({ kind, method }) => `${STAGE_LABELS[kind]} (${METHOD_LABELS[method]})`)
            .join(", then "),
          Axolotl: job.weights?.axolotl,
          Cluster: job.cluster.name,
          Weights: code(job.weights?.path),
          Checksum: code(job.weights?.checksum),
        }}
      />
      <div>
        {job.servingCommand && <FoldedText title="Serving command">{job.servingCommand}</FoldedText>}
        {job.files.map(({ path, text }) => (
          <FoldedText key={path} title={path}>
            {text}
          </FoldedText>
        ))}
      </div>
    </div>
  );
}

function TrainedOn({ entry, linked }: { entry: LineageEntry; linked: boolean }) {
  const { name, setId, documents, files, inheritedFrom, declaredBy } = entry;
  const notes = [
    counted(entry.rows, "row"),
    documents > 0 && `from ${counted(documents, "document")}`,
    `SHA-256 ${entry.hash.slice(0, 8)}`,
    inheritedFrom && `through ${inheritedFrom}`,
    declaredBy && `declared by ${declaredBy}`,
  ];
  const more = documents > files.length ? [`and ${documents - files.length} more`] : [];
  return (
    <li className="wrap-anywhere">
      <p className="font-medium text-strong">
        {linked && setId ? (
          <Link className="link" href={`/admin/training-sets/${setId}`}>
            {name}
          </Link>
        ) : (
          name
        )}
      </p>
      <p className="text-muted text-xs">{notes.filter(Boolean).join(" · ")}</p>
      {files.length > 0 && <FoldedText title="Documents">{[...files, ...more].join("\n")}</FoldedText>}
    </li>
  );
}

/** Traces a model to its data. Trainers also see its job, and where its weights are. */
export async function ModelCard({ id }: { id: string }) {
  const user = await currentUser();
  const trains = can(user, "training:manage");
  const [lineage, job] = await Promise.all([
    api.lineage.get({ id }),
    trains ? api.training.ofModel({ id }) : null,
  ]);
  const { trainedOn, sets } = lineage;
  if (trainedOn.length + sets.length === 0 && !job) return null;
  return (
    <Card title="Model card" actions={sets.length > 0 && <DeclareLineage {...{ id, lineage }} />}>
      <div className={`grid items-start gap-6 ${job ? "lg:grid-cols-[3fr_2fr]" : ""}`}>
        {job && <JobFacts job={job} />}
        <div className="min-w-0 space-y-2">
          <h3 className="text-muted">Trained on</h3>
          {trainedOn.length === 0 && (
            <p>Nothing is recorded, so its scores are not checked against training data.</p>
          )}
          <ul className="space-y-3">
            {trainedOn.map((entry) => (
              <TrainedOn key={entry.name} entry={entry} linked={trains} />
            ))}
          </ul>
        </div>
      </div>
    </Card>
  );
}
