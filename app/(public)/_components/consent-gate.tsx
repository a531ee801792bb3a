"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { useHydrated } from "@/components/ui/use-hydrated";
import { EntryCard } from "./entry-card";

/** Shows the site's notice in place of its children, until it is accepted. */
export function ConsentGate({ notice, children }: { notice: string; children: ReactNode }) {
  const [accepted, setAccepted] = useState(false);
  const hydrated = useHydrated();
  if (!notice || accepted) return children;
  return (
    <EntryCard title="Notice and consent">
      <p className="wrap-anywhere whitespace-pre-wrap">{notice}</p>
      <Button className="w-full" disabled={!hydrated} onClick={() => setAccepted(true)}>
        I accept
      </Button>
    </EntryCard>
  );
}
