import { setImmediate as turn } from "node:timers/promises";

/** Asks for each page while the one before it is in use, so that the database and this process work at once. */
export async function* readAhead<Page>(pages: AsyncGenerator<Page>): AsyncGenerator<Page> {
  let next = pages.next();
  try {
    for (let page = await next; !page.done; page = await next) {
      next = pages.next();
      // A failure is thrown by the next wait.
      next.catch(() => {});
      // The query leaves only when the event loop turns.
      await turn();
      yield page.value;
    }
  } finally {
    await pages.return(undefined);
  }
}
