import type { ReactNode } from "react";
import { TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { Message } from "@/components/ui/message";
import type { BoardPolicy } from "@/lib/model/policy";

const FIELDS = [
  ["daily_tokens", "Tokens a day"],
  ["daily_usd", "US dollars a day"],
  ["daily_runs", "Runs a day"],
] as const;

type DailyBudget = Partial<Pick<BoardPolicy, (typeof FIELDS)[number][0]>>;

interface Props {
  budget?: DailyBudget | null;
  prefix?: string;
  runsHint?: string;
  runsOnly?: boolean;
}

export function DailyBudgetFields({ budget, prefix = "", runsHint, runsOnly }: Props): ReactNode {
  return FIELDS.filter(([field]) => !runsOnly || field === "daily_runs").map(([field, label]) => (
    <TextField
      key={field}
      name={prefix + field}
      label={label}
      hint={(field === "daily_runs" && runsHint) || <Message>At the limit it pauses until 00:00 UTC.</Message>}
      type="number"
      step={field === "daily_usd" ? "any" : 1}
      placeholder="No limit"
      defaultValue={budget?.[field] ?? ""}
    />
  ));
}

export function dailyBudgetOf(values: FormValues, prefix = ""): DailyBudget {
  return Object.fromEntries(FIELDS.map(([field]) => [field, values.number(prefix + field) ?? null]));
}
