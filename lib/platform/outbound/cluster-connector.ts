import type { buildConnector } from "undici";
import { Refusal } from "@/lib/core/errors";
import { isServedHost } from "@/lib/core/slurm/served-address";
import { OutboundFailure } from "./request";

/** Sends connections to models on clusters through their SSH tunnels, and all others to `direct`. */
export function clusterConnector(direct: buildConnector.connector): buildConnector.connector {
  return (target, done) => {
    if (!isServedHost(target.hostname)) return direct(target, done);
    import("@/lib/platform/ssh/served-models")
      .then(({ connectToServedModel }) => connectToServedModel(target.hostname))
      .then(
        (socket) => done(null, socket),
        (error) =>
          done(error instanceof Refusal ? new OutboundFailure("unreachable", error.message) : error, null),
      );
  };
}
