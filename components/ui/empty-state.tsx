import type { ReactNode } from "react";

interface EmptyStateProps {
  icon?: ReactNode;
  title: string;
  heading?: "h1" | "h2";
  /** The next step. */
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon, title, heading: Heading = "h2", action, children }: EmptyStateProps) {
  return (
    <div className="flex flex-col items-center px-6 py-12 text-center">
      {icon && <div className="mb-4 rounded-full bg-brand-soft p-3 text-brand [&>svg]:size-6">{icon}</div>}
      <Heading className="font-semibold text-base text-strong">{title}</Heading>
      {children && <div className="mt-1 max-w-md text-muted">{children}</div>}
      {action && <div className="mt-5 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
