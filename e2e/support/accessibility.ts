import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "playwright/test";

/** Scans the page as it is now against WCAG 2.2 AA. */
export async function expectAccessible(page: Page): Promise<void> {
  const scan = new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"]);
  expect((await scan.analyze()).violations).toEqual([]);
}
