import fs from "node:fs";
import { chromium } from "playwright/test";
import { findChromium } from "@/playwright.config";

/** Every page in app/. Those with fewer variable parts come first, as they do for Next.js. */
const ROUTES = fs
  .readdirSync("app", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith("/page.tsx"))
  .map((file) => `/${file}`.replace(/\/\([^)]+\)|\/page\.tsx$/g, "") || "/")
  .sort((a, b) => a.split("[").length - b.split("[").length);

function routeOf(address) {
  const [place] = address.split("?");
  return ROUTES.find((route) => new RegExp(`^${route.replace(/\[\w+\]/g, "[^/]+")}$`).test(place));
}

/** A browser that notes every request of its pages, and whatever their security policy had to stop. */
export async function openBrowser(baseURL) {
  // Chromium's own look-ups are not the product's, and are kept from the name server.
  const args = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost",
  ];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  const context = await browser.newContext({ baseURL });
  context.setDefaultTimeout(120_000);
  const [requests, problems, opened] = [[], [], new Set()];
  context.on("request", (request) => requests.push(request.url()));
  context.on("weberror", (error) => problems.push(`${error.page()?.url()}: ${error.error().message}`));
  context.on(
    "console",
    (message) => /Content.Security.Policy/i.test(message.text()) && problems.push(message.text()),
  );
  const page = await context.newPage();
  page.on("websocket", (socket) => requests.push(socket.url()));

  /** Opens a page, and gives its links. */
  async function open(address) {
    const response = await page.goto(address);
    if (response.status() !== 200) problems.push(`${address} answered ${response.status()}`);
    const title = await page.locator("h1").first().textContent();
    if (/Page not found|could not be shown/.test(title)) problems.push(`${address}: ${title}`);
    // A page that follows a job never falls idle.
    await page.waitForLoadState("networkidle", { timeout: 1500 }).catch(() => {});
    opened.add(routeOf(address));
    return page
      .locator('a[href^="/"]')
      .evaluateAll((links) => links.map((link) => link.getAttribute("href")));
  }

  /** Follows links until each page has been opened once. `seeds` are those that only a form leads to. */
  async function openEveryPage(seeds) {
    const waiting = new Set([
      ...seeds,
      ...ROUTES.filter((route) => !route.includes("[") && !opened.has(route)),
    ]);
    const visited = new Set();
    while (opened.size < ROUTES.length) {
      const next =
        [...waiting].find((address) => !opened.has(routeOf(address))) ??
        [...waiting].find((address) => !address.includes("?") && !ROUTES.includes(address));
      if (!next) break;
      waiting.delete(next);
      visited.add(next);
      for (const link of await open(next)) if (routeOf(link) && !visited.has(link)) waiting.add(link);
    }
    problems.push(
      ...ROUTES.filter((route) => !opened.has(route)).map((route) => `No link leads to ${route}`),
    );
    return opened.size;
  }

  const outward = () =>
    requests.filter((url) => !url.startsWith(`${baseURL}/`) && !/^(data|blob):/.test(url));
  return { page, open, openEveryPage, requests, outward, problems, close: () => browser.close() };
}
