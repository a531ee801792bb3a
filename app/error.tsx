"use client";

import { Hourglass, TriangleAlert } from "lucide-react";
import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function ErrorPage({ error }: { error: Error & { digest?: string } }) {
  const tooFast = error.digest === "rate_limited";
  const reference = error.digest ? ` for reference ${error.digest}` : "";
  return (
    <div className="mx-auto max-w-xl px-4 py-24">
      <EmptyState
        icon={tooFast ? <Hourglass /> : <TriangleAlert />}
        title={tooFast ? "Wait a minute, then try again" : "This page could not be shown"}
        heading="h1"
        action={
          <>
            <Button onClick={() => window.location.reload()}>Try again</Button>
            <ButtonLink href="/" variant="secondary">
              Go to the home page
            </ButtonLink>
          </>
        }
      >
        {tooFast
          ? "Your account has made too many requests in this minute. Scripts that use your API tokens count too."
          : `If it happens again, ask an administrator to look in the portal's log${reference}.`}
      </EmptyState>
    </div>
  );
}
