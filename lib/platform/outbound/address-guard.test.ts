import { isIP } from "node:net";
import { expect, test } from "vitest";
import { guardedConnector } from "./address-guard";

/** What would be dialled. Neither the resolver nor the connector is real, so no socket can open. */
function dial(hostname, resolved = [], all = true) {
  const resolve = (_host, _options, done) =>
    done(
      null,
      resolved.map((address) => ({ address, family: isIP(address) })),
    );
  const build =
    ({ lookup }) =>
    (target, done) =>
      isIP(target.hostname) ? done(null, target.hostname) : lookup(target.hostname, { all }, done);
  return new Promise((done, fail) =>
    guardedConnector(resolve, build)({ hostname }, (error, dialled) => (error ? fail(error) : done(dialled))),
  );
}

test.each([
  "169.254.169.254",
  "169.254.0.1",
  "100.100.100.200",
  "168.63.129.16",
  "fe80::1",
  "fe80::1%eth0",
  "febf::1",
  "fd00:ec2::254",
  "::ffff:169.254.169.254",
  "::ffff:a9fe:a9fe",
  "::a9fe:a9fe",
  "64:ff9b::a9fe:a9fe",
])("%s is barred, typed or resolved", async (address) => {
  for (const attempt of [
    () => dial(address),
    () => dial("name.test", [address]),
    () => dial("name.test", ["10.0.0.1", address]),
  ]) {
    await expect(attempt()).rejects.toMatchObject({ kind: "blocked" });
  }
});

test.each(["127.0.0.1", "10.1.2.3", "192.168.0.9", "169.253.0.1", "::1", "fd12::1"])(
  "%s is allowed",
  async (address) => {
    expect(await dial(address)).toBe(address);
    expect(await dial("name.test", [address])).toEqual([{ address, family: isIP(address) }]);
    expect(await dial("name.test", [address], false)).toBe(address);
  },
);
