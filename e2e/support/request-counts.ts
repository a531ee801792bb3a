/** No test could send 30,000 requests in a minute, so a header begins the minute with some counted already. */
export const SET_COUNTS = `process.getBuiltinModule("diagnostics_channel").subscribe("http.server.request.start", ({ request }) => {
  const counts = request.headers["x-test-counts"];
  if (counts) globalThis.milbenchRates = { until: Date.now() + 60000, counts: new Map(JSON.parse(counts)) };
})`;

/** The Node option that runs a script first. */
export const preloading = (script) => `--import=data:text/javascript,${encodeURIComponent(script)}`;

export const setRequestCount = (url, userId, count) =>
  fetch(`${url}/api/health`, {
    headers: { "x-test-counts": JSON.stringify([[`requests ${userId}`, count]]) },
  });
