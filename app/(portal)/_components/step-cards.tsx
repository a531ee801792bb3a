import { type LucideIcon, Trophy } from "lucide-react";
import Link from "next/link";
import type { BoardSummary } from "@/lib/features/boards/schemas";

export interface Step {
  href: string;
  icon: LucideIcon;
  title: string;
  text: string;
}

export function boardStep({ id, name, description, maker }: BoardSummary): Step {
  return { href: `/boards/${id}`, icon: Trophy, title: name, text: description || `Made by ${maker}` };
}

export function StepCards({ title, steps }: { title: string; steps: Step[] }) {
  if (steps.length === 0) return null;
  return (
    <section>
      <h2 className="mb-3 font-semibold text-base text-strong">{title}</h2>
      <ul className="grid gap-4 md:grid-cols-2 xl:grid-cols-3">
        {steps.map((step) => (
          <li key={step.href}>
            <Link
              href={step.href}
              prefetch={false}
              className="flex h-full items-start gap-3.5 rounded-lg bg-surface p-4 shadow-tremor-card ring-1 ring-line hover:ring-brand"
            >
              <span className="rounded-lg bg-brand-soft p-2.5 text-brand">
                <step.icon />
              </span>
              <span className="wrap-anywhere">
                <span className="block font-semibold text-strong">{step.title}</span>
                <span className="text-muted">{step.text}</span>
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </section>
  );
}
