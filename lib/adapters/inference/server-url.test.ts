import { expect, test } from "vitest";
import { normalizeServerUrl, serverAddress } from "./server-url";

test.each([
  ["http://gpu:8000", "http://gpu:8000"],
  ["  HTTP://GPU:8000/v1/ ", "http://gpu:8000"],
  ["gpu:8000/v1/chat/completions", "http://gpu:8000"],
  ["localhost", "http://localhost"],
  ["10.0.0.5:11434/api/generate", "http://10.0.0.5:11434"],
  ["[::1]:8080//v1/models#top", "http://[::1]:8080"],
  ["models.example.mil/team/v1", "https://models.example.mil/team"],
  ["gpu.example.mil:8000", "http://gpu.example.mil:8000"],
  ["gpu:443", "https://gpu"],
  ["https://site.openai.azure.us/", "https://site.openai.azure.us/openai"],
  ["https://site.openai.azure.com/openai/v1/", "https://site.openai.azure.com/openai"],
  [
    "https://site.openai.azure.com/openai/deployments/gpt/chat/completions?api-version=2025-01-01-preview",
    "https://site.openai.azure.com/openai/deployments/gpt?api-version=2025-01-01-preview",
  ],
  ["https://gateway/openai/deployments/gpt", "https://gateway/openai/deployments/gpt?api-version=2024-10-21"],
])("%s is %s", (typed, normal) => {
  expect(normalizeServerUrl(typed)).toBe(normal);
  expect(normalizeServerUrl(normal)).toBe(normal);
});

test.each(["", "not a url", "ftp://gpu", "file:///etc/passwd", "http://"])("%j is no address", (typed) => {
  expect(() => normalizeServerUrl(typed)).toThrow(/not a server's address/);
});

test.each(["http://me:hunter2@gpu", "me:hunter2@gpu:8000", "http://gpu/v1?api_key=hunter2"])(
  "%s is refused without repeating the secret",
  (typed) => {
    expect(() => normalizeServerUrl(typed)).toThrow(/^The address holds a password or key\.[^2]*$/);
  },
);

test("a gateway's own version takes the place of /v1", () => {
  expect(serverAddress("https://gateway/api/v3/chat/completions").api).toBe("https://gateway/api/v3");
  expect(serverAddress("https://gateway/api").api).toBe("https://gateway/api/v1");
});
