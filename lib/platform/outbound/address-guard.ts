import { type LookupAddress, type LookupAllOptions, lookup } from "node:dns";
import { BlockList, isIP, type LookupFunction } from "node:net";
import { buildConnector } from "undici";
import { OutboundFailure } from "./request";

const CONNECT_TIMEOUT_MS = 5_000;

// Model servers live on private addresses, so only link-local and cloud metadata ones are barred.
const barred = new BlockList();
const barredIpv4 = [
  ["169.254.0.0", 16],
  ["100.100.100.200", 32],
  ["168.63.129.16", 32],
  ["192.0.0.192", 32],
] as const;
for (const [address, bits] of barredIpv4) {
  barred.addSubnet(address, bits, "ipv4");
  // The IPv6 forms that carry an IPv4 address: mapped, compatible, translated and NAT64.
  for (const carrier of ["::ffff:", "::", "::ffff:0:", "64:ff9b::"]) {
    barred.addSubnet(carrier + address, 96 + bits, "ipv6");
  }
}
barred.addSubnet("fe80::", 10, "ipv6");
barred.addAddress("fd00:ec2::254", "ipv6");
barred.addAddress("fd20:ce::254", "ipv6");

function isBarred(address: string): boolean {
  const version = isIP(address);
  return version !== 0 && barred.check(address.replace(/%.*/, ""), version === 4 ? "ipv4" : "ipv6");
}

function refusal(host: string): OutboundFailure {
  return new OutboundFailure(
    "blocked",
    `${host} is a link-local or cloud metadata address, which MilBench never calls. Use the server's own address.`,
  );
}

type Resolver = (
  host: string,
  options: LookupAllOptions,
  done: (error: NodeJS.ErrnoException | null, addresses: LookupAddress[]) => void,
) => void;

/** Checks the very addresses that the socket is given, so a name cannot change in between. */
export function guardedConnector(
  resolve: Resolver = lookup,
  build: typeof buildConnector = buildConnector,
): buildConnector.connector {
  const guardedLookup: LookupFunction = (host, options, done) =>
    resolve(host, { ...options, all: true }, (error, addresses) => {
      if (error) return done(error, []);
      if (addresses.some(({ address }) => isBarred(address))) return done(refusal(host), []);
      const [first] = addresses;
      return options.all || !first ? done(null, addresses) : done(null, first.address, first.family);
    });
  const connect = build({ lookup: guardedLookup, timeout: CONNECT_TIMEOUT_MS, autoSelectFamily: true });

  return (target, done) => {
    // A literal address is never looked up.
    if (isBarred(target.hostname.replace(/^\[|\]$/g, "")))
      queueMicrotask(() => done(refusal(target.hostname), null));
    else connect(target, done);
  };
}
