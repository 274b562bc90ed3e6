import { type Command, InvalidArgumentError } from "@commander-js/extra-typings";
import { formatLimit, formatSpend, labelLimit } from "@/lib/model/budgets";
import { firstLine, formatMoney, plural } from "@/lib/model/format";
import type { BoardPolicy } from "@/lib/model/policy";
import type { CardUsageView } from "@/lib/model/views/budget";
import { plain, several } from "../../plain";
import { verb } from "../../program";
import type { Session } from "../../session";
import { formatPause, oneLine, table } from "../../text";

export const budgetVerbs = several([
  plain("grant <id>", "cards.grant", ({ id, hold, status }) => {
    return `Granted. ${id} is ${hold ? `still held: ${oneLine(firstLine(hold.reason))}` : status}`;
  }),
  usageVerb,
]);

function usageVerb(program: Command, session: Session): void {
  verb(program, "usage", "Show a card's usage and limits, or what each board has spent today")
    .argument("[id]")
    .action(async (id) => {
      if (id) return session.report(await session.call("cards.usage", session.card(id)), formatCardUsage);
      const { boards } = await session.call("fleet.status", {});
      const today = boards.map(({ slug, spend_today, pause }) => ({ board: slug, ...spend_today, pause }));
      const rows = today.map((row) => [row.board, formatSpend(row), formatPause(row.pause) ?? ""]);
      await session.report(today, () => table(["BOARD", "TODAY (UTC)", "NOTE"], rows, "You are on no board."));
    });
}

function formatCardUsage(usage: CardUsageView): string[] {
  const scope = usage.descendants > 0 ? `, with ${plural(usage.descendants, "descendant")}` : "";
  const rows = usage.limits.map((limit) => [labelLimit(limit), formatLimit(limit)]);
  return [
    `Used${scope}: ${formatSpend(usage)}`,
    ...(usage.unreported_runs > 0 ? [`${plural(usage.unreported_runs, "run")} reported nothing.`] : []),
    "",
    ...table(["LIMIT", "USED"], rows, "No limits."),
  ];
}

export function dollars(text: string): number {
  const amount = /^\$?(\d{1,9}(\.\d+)?|\.\d+)$/.test(text.trim()) ? Number(text.replace("$", "")) : 0;
  if (amount <= 0) throw new InvalidArgumentError("It must be an amount above zero, such as 5 or 0.50.");
  return amount;
}

type DailyBudget = Partial<Pick<BoardPolicy, "daily_tokens" | "daily_usd" | "daily_runs">>;

export function dailyFacts(budget: DailyBudget | null): Record<string, string | number | null | undefined> {
  return {
    "daily tokens": budget?.daily_tokens,
    "daily usd": budget?.daily_usd ? formatMoney(budget.daily_usd) : null,
    "daily runs": budget?.daily_runs,
  };
}
