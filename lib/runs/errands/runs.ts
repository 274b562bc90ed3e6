import type { Grant, Permission } from "@/lib/model/access";
import { runJson } from "@/lib/model/json-columns";
import type { Outcome } from "@/lib/model/outcomes";
import { addSeconds } from "@/lib/model/time";
import type { RunSubject } from "@/lib/model/views/runner";
import type { WriteContext } from "@/lib/platform/context";
import type { Run } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import type { ErrandClaim } from "./subject";

const MOST: Permission[] = ["read", "comment", "create", "link", "route"];

/** An errand never gets more permissions than an orchestrator's run has, and so can never approve. */
export function grantOf(personId: number | null, permissions: readonly Permission[]): Grant {
  return { personId, permissions: MOST.filter((permission) => permissions.includes(permission)) };
}

type NewRun = Pick<Run, "subject" | "subjectId" | "boardSlug" | "lane" | "claimedBy" | "claimedByKey"> & {
  maxRuntimeSeconds: number;
  grant: Grant;
};

export async function openErrandRun(ctx: WriteContext, { grant, ...errand }: NewRun, claim: ErrandClaim): Promise<Run> {
  const run = await ctx.db.run.create({
    data: {
      ...errand,
      ...claim,
      grant: runJson.grant.write(grant),
      status: "running",
      phase: "working",
      startedAt: ctx.now,
      leaseExpiresAt: addSeconds(ctx.now, claim.leaseSeconds),
    },
  });
  await appendEvent(ctx, { kind: `${subjectOf(run)}_run_started`, boardSlug: run.boardSlug, runId: run.id });
  return run;
}

/** Ends an errand's run. The runner then stops the run's remaining processes, and releases the run. */
export async function endErrandRun(
  ctx: WriteContext,
  run: Pick<Run, "id" | "subject" | "boardSlug">,
  ending: { outcome: Outcome; error?: string },
): Promise<void> {
  const { count } = await ctx.db.run.updateMany({
    where: { id: run.id, endedAt: null },
    data: { ...ending, status: ending.outcome, phase: null, leaseExpiresAt: null, submission: null, endedAt: ctx.now },
  });
  if (count === 0) return;
  const payload = { outcome: ending.outcome };
  await appendEvent(ctx, { kind: `${subjectOf(run)}_run_ended`, boardSlug: run.boardSlug, runId: run.id, payload });
}

function subjectOf(run: Pick<Run, "subject">): Exclude<RunSubject, "card"> {
  return run.subject as Exclude<RunSubject, "card">;
}
