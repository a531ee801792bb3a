"use client";

import { Tab, TabGroup, TabList, TabPanel, TabPanels } from "@tremor/react";
import Link from "next/link";
import type { ReactNode } from "react";

export function Tabs({
  tabs,
  defaultIndex,
}: {
  tabs: { label: string; content: ReactNode }[];
  defaultIndex?: number;
}) {
  return (
    <TabGroup defaultIndex={defaultIndex}>
      <TabList>
        {tabs.map(({ label }) => (
          <Tab key={label} className="font-medium">
            {label}
          </Tab>
        ))}
      </TabList>
      <TabPanels>
        {tabs.map(({ label, content }) => (
          // Tremor marks the panel as selected, which only a tab may be.
          <TabPanel key={label} className="mt-5" aria-selected={undefined}>
            {content}
          </TabPanel>
        ))}
      </TabPanels>
    </TabGroup>
  );
}

/** Tabs that are pages, so that each has an address. */
export function LinkTabs({
  label,
  tabs,
}: {
  label: string;
  tabs: { label: ReactNode; href: string; current: boolean }[];
}) {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-x-4 border-b print:hidden">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          prefetch={false}
          aria-current={tab.current ? "page" : undefined}
          className="-mb-px flex items-center gap-1.5 border-transparent border-b-2 px-2 py-2 font-medium hover:border-control aria-[current]:border-brand aria-[current]:text-brand"
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
