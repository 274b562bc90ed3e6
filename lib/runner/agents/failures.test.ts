import { expect, test } from "vitest";
import { providerFailure } from "./failures";

const NOW = new Date("2030-01-01T00:00:00Z");

test.each([
  ["HTTP 429: slow down", undefined],
  ["Rate limit reached. Please try again in 20s.", 20],
  ["Too Many Requests; try again in 350ms", 1],
  ["Usage limit reached, resets in 1 hour 5 minutes", 3900],
  ['{"statusCode":429,"retry-after":"45"}', 45],
  ["rate_limit_error: resets at 2030-01-01T00:10:00Z", 600],
  ["rate_limit_error: resets at 2029-01-01T00:10:00Z", undefined],
])("%s is a rate limit", (text, seconds) => {
  const failure = providerFailure(text, NOW);
  expect([failure?.outcome, failure?.retry_after_seconds]).toEqual(["rate_limited", seconds]);
});

test.each(["HTTP 401: no", "Error code: 403", "Invalid API key"])("%s is about credentials", (text) => {
  expect(providerFailure(text)?.outcome).toBe("unauthorized");
});

test.each(["The prompt has 429 tokens too many", "Error: 401,000 tokens", "HTTP 500"])("%s is neither", (text) => {
  expect(providerFailure(text)).toBeNull();
});
