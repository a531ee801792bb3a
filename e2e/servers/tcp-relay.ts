import { once } from "node:events";
import net, { type AddressInfo } from "node:net";

/** Passes connections on to a port on loopback, and can cut them. */
export async function startRelay(to: number) {
  const sockets = new Set<net.Socket>();
  let isDown = false;
  let allowance = Infinity;
  const carried = { connections: 0, bytes: 0 };

  function dropLink() {
    isDown = true;
    allowance = Infinity;
    for (const socket of sockets) socket.destroy();
  }

  const server = net.createServer({ noDelay: true }, (near) => {
    if (isDown) return void near.destroy();
    carried.connections++;
    const far = net.connect({ port: to, host: "127.0.0.1", noDelay: true });
    for (const [one, other] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(one);
      one.on("error", () => {}).pipe(other);
      one.on("close", () => {
        sockets.delete(one);
        other.destroy();
      });
    }
    near.on("data", ({ length }) => {
      carried.bytes += length;
      allowance -= length;
      if (allowance <= 0) dropLink();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    port: (server.address() as AddressInfo).port,
    /** Connections accepted, and bytes sent by clients. */
    carried,
    /** Cuts every connection, and refuses new ones until `restoreLink`. */
    dropLink,
    /** Drops the link once clients have sent this many more bytes. */
    dropAfter(bytes: number) {
      allowance = bytes;
    },
    restoreLink() {
      isDown = false;
    },
    close() {
      dropLink();
      server.close();
    },
  };
}
