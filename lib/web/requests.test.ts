import { expect, test } from "vitest";
import { originOfRequest } from "./client-address";
import { localPath } from "./local-path";
import { limitRate, PER_MINUTE } from "./rate-limit";

test("a forwarded address is believed only from a trusted proxy", () => {
  expect(originOfRequest("::ffff:192.0.2.7", "198.51.100.1", [])).toBe("192.0.2.7");
  expect(originOfRequest("192.0.2.7", "203.0.113.9, 198.51.100.1", ["192.0.2.7"])).toBe("198.51.100.1");
  expect(originOfRequest("192.0.2.7", "", ["192.0.2.7"])).toBe("192.0.2.7");
});

test("sign-in returns only to the portal", () => {
  expect(localPath("/runs/1?state=wrong")).toBe("/runs/1?state=wrong");
  for (const other of [
    "https://a.test",
    "//a.test",
    "/\\a.test",
    "/\t/a.test",
    "/.//a.test",
    "javascript:1",
    undefined,
  ]) {
    expect(localPath(other), other).toBe("/");
  }
});

test("a rate limit holds for one address and one minute, and skips what is taken back", () => {
  const now = Date.now();
  for (let i = 0; i < 100; i++) limitRate("failed sign-ins", "a", now)();
  for (let i = 0; i < PER_MINUTE["failed sign-ins"]; i++) limitRate("failed sign-ins", "a", now);
  expect(() => limitRate("failed sign-ins", "a", now + 15_000)).toThrow(
    "The limit is 30 failed sign-ins a minute. Try again in 45 seconds.",
  );
  expect(() => limitRate("failed sign-ins", "b", now)).not.toThrow();
  expect(() => limitRate("failed sign-ins", "a", now + 60_000)).not.toThrow();
});
