import { expect, test } from "vitest";
import { withoutAddresses } from "./server-addresses";

test.each([
  ["Could not reach http://gpu-1:8000: it closed.", "Could not reach the server: it closed."],
  [
    "m does not answer. https://[::1]:8/a/b failed (HTTP 500).",
    "m does not answer. The server failed (HTTP 500).",
  ],
  ["It said: no route to 10.0.0.5:8000.", "It said: no route to the server."],
  ["Try http:// instead, or Ollama 0.12.11.", "Try http:// instead, or Ollama 0.12.11."],
  ["Check whether it needs https://.", "Check whether it needs https://."],
])("%s", (message, shown) => expect(withoutAddresses(message)).toBe(shown));
