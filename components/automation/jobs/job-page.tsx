"use client";

import type { ReactNode } from "react";
import { ManifestPanel } from "@/components/automation/loops/panel";
import { useSeeded } from "@/components/data/operations";
import { useBoardName } from "@/components/shared/board-name";
import { WATCHED } from "@/components/shared/job-address";
import { Page } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/model/format";
import { StateBadge } from "./badges";
import { JobControls } from "./controls";
import { Decision } from "./decision";
import { Plan } from "./plan";
import { Records } from "./records";
import { Webhook } from "./webhook";

export function JobPage({ id, before }: { id: string; before?: number }): ReactNode {
  const job = useSeeded("jobs.show", { job: id }, WATCHED);
  const board = useBoardName(job.board);
  const facts = [
    board,
    `Made by ${job.created_by}${job.blueprint ? ` from ${job.blueprint}` : ""}`,
    job.owner && job.state !== "pending" && `Confirmed by ${job.owner}`,
    job.failures > 0 && `${plural(job.failures, "failure")} in a row`,
  ];
  return (
    <Page title={job.name} actions={<JobControls job={job} />}>
      <p className="wrap-anywhere -mt-2 text-muted text-xs/5">
        <StateBadge state={job.state} /> <bdi className="ms-1">{facts.filter(Boolean).join(" · ")}</bdi>
      </p>
      {job.state === "paused" && (
        <Notice tone="warn">
          <bdi>{job.paused_reason}</bdi>
        </Notice>
      )}
      <section aria-label="Plan" className="panel flex flex-col gap-3 p-3.5">
        <Plan plan={job.plan} zone={job.timezone} />
        {job.state === "pending" && <Decision job={job} />}
      </section>
      {job.state !== "removed" && <Webhook job={job} />}
      <ManifestPanel id={job.id} />
      <Records job={job} before={before} />
    </Page>
  );
}
