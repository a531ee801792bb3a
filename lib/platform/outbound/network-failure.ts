import { OutboundFailure } from "./request";

const causes: [code: RegExp, explanation: string][] = [
  [
    /^ECONNREFUSED$/,
    "nothing is listening there. Check the address and port, and that the server is running",
  ],
  [/^(ENOTFOUND|EAI_)/, "the host name was not found. Check its spelling and this machine's network"],
  [
    /^(UND_ERR_CONNECT_TIMEOUT|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH)$/,
    "no connection could be made. Check the address and any firewall in between",
  ],
  [/^UND_ERR_(HEADERS|BODY)_TIMEOUT$/, "it did not answer in time. Check that it is not stuck or overloaded"],
  [
    /^(EPROTO|ERR_SSL_WRONG_VERSION_NUMBER|ERR_SSL_PACKET_LENGTH_TOO_LONG)$/,
    "it does not speak HTTPS. Try http:// instead",
  ],
  [
    /CERT|UNABLE_TO_VERIFY/,
    "its certificate is not trusted for this address. If your site has its own authority, set NODE_EXTRA_CA_CERTS to its bundle",
  ],
  [/^HPE_/, "it does not speak HTTP. Check the port"],
];

const CONNECTION_LOST = "it closed the connection. Check that it is running, and whether it needs https://";

/** Says in plain words why a connection failed. */
export function networkFailure(error: unknown, url: URL): OutboundFailure {
  if (error instanceof OutboundFailure) return error;
  const code = String((error as NodeJS.ErrnoException | null)?.code);
  if (code === "UND_ERR_INVALID_ARG") {
    return new OutboundFailure(
      "blocked",
      `The key for ${url.origin} holds a character that cannot be sent. Enter it again, on one line.`,
    );
  }
  const explanation = causes.find(([pattern]) => pattern.test(code))?.[1] ?? CONNECTION_LOST;
  // Only the code is kept: a parser's error carries the bytes it was reading.
  return new OutboundFailure("unreachable", `Could not reach ${url.origin}: ${explanation}.`, {
    cause: code,
  });
}
