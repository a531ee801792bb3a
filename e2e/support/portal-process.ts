import { builtProduct } from "./built-product";
import { freePort } from "./free-port";

/** Runs the built product on a fresh data folder and a free port. */
export async function startPortal(settings = {}) {
  const PORT = String(await freePort());
  const product = builtProduct({ env: { PORT, MILBENCH_DEBUG: "1", ...settings } });
  const { child, log, prints } = await product.serve();
  const [, firstLink] = await prints(/(\S+\/welcome\/\S+)\s/);
  const { home, run, cli, addUser: addHostUser, close: stop } = product;
  return {
    url: `http://localhost:${PORT}`,
    home,
    pid: child.pid,
    firstLink,
    log,
    run,
    cli,
    addHostUser,
    stop,
  };
}
