/** Every call to the identity provider goes through this. The HTTP client loads on first use. */
export const providerFetch: typeof fetch = async (input, init) => {
  const { outboundFetch } = await import("@/lib/platform/outbound");
  return outboundFetch({ sensitivity: "public", timeoutMs: 10_000 })(input, init);
};
