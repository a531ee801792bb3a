import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";

export function EntryCard({
  title,
  intro,
  children,
}: {
  title: string;
  intro?: ReactNode;
  children: ReactNode;
}) {
  return (
    <Card>
      <div className="space-y-5 p-1">
        <div>
          <h1 className="font-semibold text-strong text-xl tracking-tight">{title}</h1>
          {intro && <p className="wrap-anywhere mt-1 text-muted">{intro}</p>}
        </div>
        {children}
      </div>
    </Card>
  );
}
