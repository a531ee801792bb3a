import { createContext, Script } from "node:vm";

const LIMIT_MS = 1000;
/** Once work has overrun this often it is known to be at fault, and gets less patience. */
const OVERRUNS_FORGIVEN = 3;
const STRICT_LIMIT_MS = 50;

/**
 * Runs synchronous work and gives null if it overruns. A vm timeout is the one way to interrupt a
 * regular expression on its own thread; no user's code runs in the context.
 */
export function createDeadline() {
  const context = createContext({});
  const call = new Script("work()");
  let overruns = 0;
  return <Result>(work: () => Result): Result | null => {
    context.work = work;
    try {
      return call.runInContext(context, {
        timeout: overruns < OVERRUNS_FORGIVEN ? LIMIT_MS : STRICT_LIMIT_MS,
      });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      overruns++;
      return null;
    }
  };
}
