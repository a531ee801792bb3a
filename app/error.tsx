"use client";

import { TriangleAlert } from "lucide-react";
import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function ErrorPage({ error }: { error: Error & { digest?: string } }) {
  return (
    <div className="mx-auto max-w-xl px-4 py-24">
      <EmptyState
        icon={<TriangleAlert />}
        title="This page could not be shown"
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
        If it happens again, ask an administrator to look in the portal's log
        {error.digest ? ` for reference ${error.digest}` : ""}.
      </EmptyState>
    </div>
  );
}
