"use client";

import { CalendarClock, LayoutTemplate, Plus } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useSeeded } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { useBoardName } from "@/components/shared/board-name";
import { blueprintPath, WATCHED } from "@/components/shared/job-address";
import { Age } from "@/components/ui/age";
import { buttonClass } from "@/components/ui/button-class";
import { Empty, Page, Rows, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Steady, useSteadyList } from "@/components/ui/steady";
import { type JobState, jobPath } from "@/lib/model/job-words";
import type { JobView } from "@/lib/model/views/jobs";
import { DeliveryBadge, FiringBadge, StateBadge } from "./badges";
import { JobDefaults } from "./defaults";
import { Until } from "./when";

const GROUPS: [JobState, string][] = [
  ["pending", "Waiting for confirmation"],
  ["paused", "Paused"],
  ["scheduled", "Scheduled"],
  ["completed", "Completed"],
];

export function JobList(): ReactNode {
  const jobs = useSeeded("jobs.list", {}, WATCHED);
  const mayAuthor = useCan("create");
  const actions = (
    <div className="flex flex-wrap gap-2">
      {useCan("install") && <JobDefaults />}
      <Link href={blueprintPath()} className={buttonClass()}>
        <LayoutTemplate /> Blueprints
      </Link>
      {mayAuthor && (
        <Link href="/cron/new" className={buttonClass(jobs.length > 0 ? "primary" : "plain")}>
          <Plus /> New job
        </Link>
      )}
    </div>
  );
  const start = (
    <Link href={blueprintPath()} className={buttonClass("primary")}>
      Start from a blueprint
    </Link>
  );
  return (
    <Page title="Jobs" actions={actions}>
      {jobs.length === 0 && (
        <Empty icon={CalendarClock} title="Nothing is scheduled" actions={start}>
          A job makes a card, prompts a lane or runs a script on a schedule, and tells you how it went.
        </Empty>
      )}
      {GROUPS.map(([state, title]) => (
        <Group key={state} title={title} state={state} jobs={jobs} />
      ))}
    </Page>
  );
}

function Group({ title, state, jobs }: { title: string; state: JobState; jobs: JobView[] }): ReactNode {
  const members = useMemo(() => jobs.filter((job) => job.state === state), [jobs, state]);
  const { props, rows } = useSteadyList(members, ({ id }) => id);
  if (rows.length === 0) return null;
  return (
    <div {...props}>
      <Section title={title}>
        <Rows>
          {rows.map(({ key, entry, gone }) => (
            <Steady key={key} identity={undefined} gone={gone}>
              <JobRow job={entry} />
            </Steady>
          ))}
        </Rows>
      </Section>
    </div>
  );
}

function JobRow({ job }: { job: JobView }): ReactNode {
  const board = useBoardName(job.board);
  const { last, next_run_at: next } = job;
  return (
    <li>
      <Link
        href={jobPath(job.id)}
        className="grid min-h-13 grid-cols-[1fr_auto] items-center gap-x-3 gap-y-1.5 px-3.5 py-2 -outline-offset-2 hover:bg-sunken md:grid-cols-[1fr_auto_7rem]"
      >
        <span className="min-w-0 max-md:col-span-2">
          <span className="block truncate font-medium">
            <bdi>{job.name}</bdi>
          </span>
          <span className="block truncate text-muted text-xs">
            <bdi>{[job.plan.when, board, job.paused_reason].filter(Boolean).join(" · ")}</bdi>
          </span>
        </span>
        <span className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
          {last ? (
            <>
              <FiringBadge firing={last} />
              <DeliveryBadge deliveries={last.deliveries} />
              <Age of={last.ended_at ?? last.created_at} />
            </>
          ) : (
            "Has not run"
          )}
        </span>
        <span className="text-end text-xs tabular-nums">
          {next === null ? (
            <StateBadge state={job.state} />
          ) : (
            <>
              <span className="text-muted">Next:</span> <Until at={next} />
            </>
          )}
        </span>
      </Link>
    </li>
  );
}
