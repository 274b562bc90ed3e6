import type { WriteContext } from "@/lib/platform/context";

type Holder = "card" | "lane" | "board";

export function budgetAlertKey(holder: Holder, name: string, subject: string): string {
  return ["budget", holder, name, subject].join("\t");
}

/** All open budget alerts, or one holder's. It is a range of keys, since SQLite uses no index for a prefix. */
export function budgetAlerts(...holder: [] | [Holder, string]): { openKey: { gt: string; lt: string } } {
  const prefix = ["budget", ...holder].join("\t");
  return { openKey: { gt: `${prefix}\t`, lt: `${prefix}\n` } };
}

export async function clearBudgetAlerts(ctx: WriteContext, holder: Holder, name: string): Promise<void> {
  await ctx.db.attention.updateMany({
    where: budgetAlerts(holder, name),
    data: { openKey: null, resolvedAt: ctx.now },
  });
}
