import { expect, test } from "vitest";
import { UsageMeter } from "./usage";

test.each([
  ["apart from", { inputTokens: 60, outputTokens: 5, cachedReadTokens: 40, thoughtTokens: 5 }],
  ["in the total, and not among", { inputTokens: 60, outputTokens: 5, cachedReadTokens: 40 }],
  ["within", { inputTokens: 100, outputTokens: 10, cachedReadTokens: 40, thoughtTokens: 5 }],
])("cached and thought tokens count once when they are given %s the others", (_how, usage) => {
  const counts = new UsageMeter(false).tokens({ ...usage, totalTokens: 110 });
  expect(counts).toEqual({ input_tokens: 60, output_tokens: 10, cached_tokens: 40 });
});

test("a cost of zero, or in another currency, stays unknown", () => {
  const meter = new UsageMeter(false);
  expect([meter.cost({ amount: 0, currency: "USD" }), meter.cost({ amount: 2, currency: "EUR" })]).toEqual([
    null,
    null,
  ]);
});
