import type { Cost, Usage } from "@agentclientprotocol/sdk/unstable";
import type { UsageReport } from "@/lib/model/views/runner";

type Count = "input_tokens" | "output_tokens" | "cached_tokens" | "cost_usd";

/** Turns an agent's running totals into amounts that are each reported once. */
export class UsageMeter {
  private readonly totals = new Map<Count, number>();

  constructor(private readonly cumulativeTokens: boolean) {}

  cost(cost: Cost | null | undefined): UsageReport | null {
    if (cost?.currency !== "USD" || !(cost.amount >= 0)) return null;
    // An agent with no price for its model says zero, and unknown must not be shown as free.
    const spent = this.growth("cost_usd", cost.amount);
    return spent > 0 ? { cost_usd: spent } : null;
  }

  tokens(usage: Usage | null | undefined): UsageReport {
    if (!usage) return {};
    const cached = usage.cachedReadTokens ?? 0;
    const written = usage.cachedWriteTokens ?? 0;
    // Agents differ on whether input and output include these counts. The total shows which way this agent counts.
    const apart = usage.totalTokens - usage.inputTokens - usage.outputTokens;
    const cacheApart = apart >= cached + written;
    // Whatever else the total holds is thinking, which some agents report nowhere else.
    const thought = usage.thoughtTokens ?? 0;
    const thoughtApart = Math.max(
      apart - (cacheApart ? cached + written : 0),
      thought > usage.outputTokens ? thought : 0,
    );
    return {
      input_tokens: this.count("input_tokens", usage.inputTokens + (cacheApart ? written : -cached)),
      output_tokens: this.count("output_tokens", usage.outputTokens + thoughtApart),
      cached_tokens: this.count("cached_tokens", cached),
    };
  }

  private count(name: Count, value: number): number {
    const whole = Math.max(0, Math.round(value));
    return this.cumulativeTokens ? this.growth(name, whole) : whole;
  }

  /** A total that has fallen means that the agent has started counting from zero again. */
  private growth(name: Count, total: number): number {
    const before = this.totals.get(name) ?? 0;
    this.totals.set(name, total);
    return total >= before ? total - before : total;
  }
}
