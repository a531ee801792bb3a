"use client";

import { confirmHost, scanHost } from "@/app/(portal)/admin/clusters/actions";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Form, SubmitButton } from "@/components/ui/form";
import { useAction } from "@/components/ui/use-action";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { ClusterSummary } from "@/lib/features/clusters/schemas";

const NAMES = { jump: "Jump host", login: "Login node" };

export function HostKey({ id, hop, host, fingerprint }: { id: string } & ClusterSummary["hops"][number]) {
  const { run, pending, error, data: shown } = useAction(() => scanHost({ id, hop }));
  const hydrated = useHydrated();
  return (
    <section aria-label={NAMES[hop]} className="space-y-3">
      <div className="flex flex-wrap items-center gap-3">
        <div className="wrap-anywhere min-w-0 flex-1 basis-64">
          <h3 className="font-medium text-strong">
            {NAMES[hop]}: {host}
          </h3>
          <p className={fingerprint ? "font-mono text-muted text-xs" : "text-muted"}>
            {fingerprint ?? "Its fingerprint is not confirmed, so MilBench does not sign in."}
          </p>
        </div>
        <Button variant="secondary" disabled={!hydrated} loading={pending} onClick={() => run()}>
          Read its fingerprint
        </Button>
      </div>
      {error && <Callout tone="danger">{error.message}</Callout>}
      <div role="status" className="empty:hidden">
        {shown && shown.fingerprint === fingerprint && (
          <Callout tone="success">It shows the confirmed key.</Callout>
        )}
        {shown && shown.fingerprint !== fingerprint && (
          <Form action={() => confirmHost({ id, hop, fingerprint: shown.fingerprint })}>
            <Callout
              tone="warning"
              title={
                fingerprint
                  ? "It now shows another key"
                  : "Compare this with the fingerprint that the cluster's staff publish"
              }
              action={<SubmitButton>It matches: confirm</SubmitButton>}
            >
              <p className="font-mono text-[13px]">
                {shown.type} {shown.fingerprint}
              </p>
              {fingerprint && (
                <p>
                  Someone may be posing as this host. Confirm only if its staff say that the key was changed.
                </p>
              )}
            </Callout>
          </Form>
        )}
      </div>
    </section>
  );
}
