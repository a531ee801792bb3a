import { GitCompareArrows, MessagesSquare } from "lucide-react";
import Link from "next/link";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { can } from "@/lib/core/access/actor";
import type { TrainingJob } from "@/lib/features/training/schemas";
import { api, currentUser } from "@/lib/web/api";
import { EvaluateOnBoard, ServeAgain } from "./next-steps";

const linkTo = (href: string, label: string) => (
  <Link key={href} className="link" href={href} prefetch={false}>
    {label}
  </Link>
);

/** The report's first sentence; null until both models have runs that the reader may compare. */
async function headlineOf({ state, parent, model }: TrainingJob) {
  if (state !== "finished" || !parent || !model) return null;
  const sides = { first: parent.id, second: model.id };
  return api.comparisons.compare(sides, { context: { keepRefusals: true } }).then(
    ({ headline }) => headline,
    () => null,
  );
}

export async function ModelCard({ job }: { job: TrainingJob }) {
  const { model, parent, weights, problems } = job;
  const user = await currentUser();
  const own = user.email === job.createdBy;
  const follows = own || can(user, "evaluations:all");
  const [boards, headline] = await Promise.all([api.boards.list(), follows ? headlineOf(job) : null]);
  const board = boards.find(({ id }) => id === job.request.board);
  const served = model && (await api.models.get(model)).status === "ready";
  return (
    <Card title="The trained model" description={headline}>
      <div className="space-y-4">
        {job.state === "finished" && (
          <div className="flex flex-wrap gap-2">
            {headline && (
              <ButtonLink
                icon={<GitCompareArrows />}
                href={`/compare?first=${parent?.id}&second=${model?.id}`}
              >
                Open the report
              </ButtonLink>
            )}
            {served ? (
              <ButtonLink variant="secondary" icon={<MessagesSquare />} href="/chat">
                Chat with it
              </ButtonLink>
            ) : (
              <ServeAgain job={job} />
            )}
            {own && boards.length > 0 && (
              <EvaluateOnBoard job={job} boards={boards.map(({ id, name }) => ({ id, name }))} />
            )}
          </div>
        )}
        {problems.length > 0 && <Callout tone="warning">{problems.join("\n")}</Callout>}
        <Facts
          facts={{
            Model: model && linkTo(`/models/${model.id}`, model.name),
            Parent: parent && linkTo(`/models/${parent.id}`, parent.name),
            Board: board && linkTo(`/boards/${board.id}`, board.name),
            Evaluations: follows && job.evaluations.length > 0 && (
              <span className="flex flex-wrap gap-x-4">
                {job.evaluations.map((id, place) => linkTo(`/evaluations/${id}`, `Evaluation ${place + 1}`))}
              </span>
            ),
            Server: job.servingId && linkTo(`/admin/serving/${job.servingId}`, "Its Slurm job and log"),
            Weights: weights?.path,
            Checksum: weights && <code className="text-[13px]">{weights.checksum}</code>,
            Axolotl: weights?.axolotl,
          }}
        />
      </div>
    </Card>
  );
}
