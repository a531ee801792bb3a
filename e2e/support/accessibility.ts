import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "playwright/test";

const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

/** What the page, as it is now, breaks of WCAG 2.2 AA. */
export async function violationsOn(page: Page): Promise<string[]> {
  // A colour halfway through a transition has no contrast to speak of.
  await page.evaluate(() => {
    for (const animation of document.getAnimations())
      if (animation instanceof CSSTransition) animation.finish();
  });
  // No page has frames, for whose sake each scan would open a second tab.
  const scan = new AxeBuilder({ page }).setLegacyMode().options({ runOnly, resultTypes: ["violations"] });
  return (await scan.analyze()).violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
  );
}

export async function expectAccessible(page: Page): Promise<void> {
  expect(await violationsOn(page)).toEqual([]);
}
