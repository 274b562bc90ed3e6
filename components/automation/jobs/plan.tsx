import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Scroller } from "@/components/ui/scroller";
import type { JobPlan } from "@/lib/model/views/jobs";
import { NextRuns } from "./when";

const TERM = "text-muted max-sm:not-first:mt-2";

/** Plain text throughout: markup could hide a part of what is confirmed. */
export function Plan({ plan, zone }: { plan: JobPlan; zone: string }): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-3">
      <dl className="wrap-anywhere grid gap-x-4 sm:grid-cols-[6.5rem_1fr] sm:gap-y-3">
        <dt className={TERM}>What runs</dt>
        <dd>
          <Scroller as="div" dir="auto" className="max-h-72 overflow-y-auto whitespace-pre-wrap">
            {plan.what}
          </Scroller>
        </dd>
        <dt className={TERM}>When</dt>
        <dd>
          {plan.when}
          {plan.next_runs.length > 0 && <NextRuns runs={plan.next_runs} zone={zone} />}
        </dd>
        <dt className={TERM}>Reports</dt>
        <dd>{plan.where}</dd>
      </dl>
      {plan.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </div>
  );
}
