"use client";

import { Check, TriangleAlert, X } from "lucide-react";
import { testCluster } from "@/app/(portal)/admin/clusters/actions";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { useAction } from "@/components/ui/use-action";
import { useHydrated } from "@/components/ui/use-hydrated";

const OUTCOMES = {
  passed: { tone: "success", icon: <Check />, children: "Passed" },
  warning: { tone: "warning", icon: <TriangleAlert />, children: "Warning" },
  failed: { tone: "danger", icon: <X />, children: "Failed" },
} as const;

export function ConnectionTest({ id }: { id: string }) {
  const { run, pending, error, data } = useAction(() => testCluster({ id }));
  const hydrated = useHydrated();
  return (
    <Card
      title="Connection"
      actions={
        <Button disabled={!hydrated} loading={pending} onClick={() => run()}>
          Test connection
        </Button>
      }
    >
      <div role="status">
        {error && !pending && <Callout tone="danger">{error.message}</Callout>}
        {data && !pending ? (
          <ul aria-label="Checks" className="space-y-3">
            {data.checks.map(({ name, outcome, message }) => (
              <li
                key={name}
                className="grid grid-cols-[5.5rem_6.5rem_1fr] items-start justify-items-start gap-3"
              >
                <Badge {...OUTCOMES[outcome]} />
                <span className="font-medium text-strong">{name}</span>
                <span className="wrap-anywhere min-w-0">{message}</span>
              </li>
            ))}
          </ul>
        ) : (
          <p className="text-muted">
            {pending
              ? "Testing. Axolotl can take half a minute to start."
              : "Checks sign-in, Slurm, the work folder, the limits, Axolotl and tunnels. It queues no job."}
          </p>
        )}
      </div>
    </Card>
  );
}
