"use client";

import { Activity } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useOptimistic, useTransition } from "react";
import { useSeeded } from "@/components/data/operations";
import { useBoards, useFleet } from "@/components/data/session";
import { useBoardName } from "@/components/shared/board-name";
import { Age } from "@/components/ui/age";
import { useInteractive } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { SelectField, TextField } from "@/components/ui/fields";
import { Empty, Page, Rows } from "@/components/ui/layout";
import { Link, ProgressBar } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import type { Output } from "@/lib/api/operations/types";
import { LOCAL_HOST } from "@/lib/model/access";
import { conversationPath } from "@/lib/model/conversations";
import { firstLine } from "@/lib/model/format";
import { jobPath } from "@/lib/model/job-words";
import { cardPath } from "@/lib/model/paths";
import { OUTCOME_LOOKS } from "./outcomes";
import { Duration, OutcomeBadge } from "./run-facts";
import { RUNS_PER_PAGE, type RunFilter, runsInput, runsPath } from "./run-filter";

export function RunHistory({ filter }: { filter: RunFilter }): ReactNode {
  const runs = useSeeded("runs.list", runsInput(filter));
  const last = runs.length === RUNS_PER_PAGE ? runs.at(-1) : undefined;
  const narrowed = Object.values(filter).some(Boolean);
  const clear = narrowed && (
    <Link href="/runs" className={buttonClass("quiet")}>
      Clear the filters
    </Link>
  );
  return (
    <Page title="Runs" actions={clear}>
      <Filters filter={filter} />
      {runs.length === 0 ? (
        <Empty icon={Activity} title={narrowed ? "No run matches" : "No runs yet"}>
          {narrowed
            ? "Widen the filters to see more."
            : "Each attempt at a card is a run. Assign a card to a lane, and its run appears here."}
        </Empty>
      ) : (
        <Rows>
          {runs.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </Rows>
      )}
      <Pager
        first={filter.before ? runsPath({ ...filter, before: undefined }) : undefined}
        next={last && runsPath({ ...filter, before: String(last.id) })}
      />
    </Page>
  );
}

const DAYS = [
  ["from", "From"],
  ["to", "To"],
] as const;

function hasDays({ from, to }: RunFilter): boolean {
  return Boolean(from || to);
}

/** A date field follows the address, except while a date is typed into it. */
function follow(field: HTMLInputElement | null, day = ""): void {
  if (field && field !== document.activeElement) field.value = day;
}

function Filters({ filter }: { filter: RunFilter }): ReactNode {
  const router = useRouter();
  const interactive = useInteractive();
  const [loading, startLoading] = useTransition();
  const [shown, show] = useOptimistic(filter);
  const fleet = useFleet();
  const lanes = new Set([
    ...fleet.lanes.map((lane) => lane.name),
    ...fleet.people,
    ...(filter.lane ? [filter.lane] : []),
  ]);
  const selects = [
    { name: "board", label: "Board", options: useBoards().map((board) => [board.slug, board.name]) },
    { name: "lane", label: "Lane or person", options: [...lanes].map((lane) => [lane, lane]) },
    {
      name: "outcome",
      label: "Outcome",
      options: Object.entries(OUTCOME_LOOKS).map(([outcome, { label }]) => [outcome, label]),
    },
  ] as const;
  const choose = (next: RunFilter): void =>
    startLoading(() => {
      show(next);
      router.push(runsPath(next));
    });
  return (
    <div className="grid grid-cols-2 gap-2 max-md:*:first:col-span-2 md:grid-cols-5">
      {selects.map(({ name, label, options }) => (
        <SelectField
          key={name}
          name={name}
          label={label}
          disabled={!interactive}
          value={shown[name] ?? ""}
          onChange={({ target }) => choose({ ...shown, before: undefined, [name]: target.value })}
        >
          <option value="">{name === "lane" ? "Everyone" : `All ${name}s`}</option>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </SelectField>
      ))}
      {DAYS.map(([name, label]) => (
        <TextField
          key={name}
          ref={(field) => follow(field, shown[name])}
          name={name}
          label={hasDays(shown) ? `${label} (${shown.zone || "UTC"})` : label}
          type="date"
          disabled={!interactive}
          defaultValue={filter[name]}
          onChange={({ target: { value } }) => {
            // A year passes through 0002 and 0020 as it is typed.
            if (value.startsWith("0")) return;
            // The address names the zone, so that a link finds the same runs for everyone.
            const zone = hasDays(shown) ? shown.zone : Intl.DateTimeFormat().resolvedOptions().timeZone;
            const next = { ...shown, before: undefined, [name]: value };
            choose({ ...next, zone: hasDays(next) ? zone : undefined });
          }}
        />
      ))}
      {loading && <ProgressBar />}
    </div>
  );
}

function RunRow({ run }: { run: Output<"runs.list">[number] }): ReactNode {
  const board = useBoardName(run.board);
  const said = run.error ?? run.summary;
  const row = (
    <>
      <span className="text-muted text-xs tabular-nums max-md:hidden">#{run.id}</span>
      <span className="min-w-0 max-md:col-span-4">
        <span className="block truncate font-medium">
          <bdi>{run.title ?? "No card"}</bdi>
        </span>
        {said && (
          <span className="block truncate text-muted text-xs">
            <bdi>{firstLine(said)}</bdi>
          </span>
        )}
      </span>
      <span className="truncate text-muted">
        <bdi>{whoRan(run)}</bdi>
        {run.host && run.host !== LOCAL_HOST && <span className="block truncate text-xs">on {run.host}</span>}
        {board && <bdi className="block truncate text-xs">{board}</bdi>}
      </span>
      <span>
        <OutcomeBadge run={run} />
      </span>
      <Duration run={run} />
      <span className="text-end">
        <Age of={run.started_at} />
      </span>
    </>
  );
  const layout =
    "grid min-h-13 grid-cols-[1fr_auto_auto_auto] items-center gap-x-3 gap-y-1 px-3.5 py-2 md:grid-cols-[2.5rem_1fr_8rem_8.5rem_2rem_4rem]";
  const id = run.task_id ?? run.landing_of;
  const card = id && run.title !== null && `${cardPath({ board: run.board, id })}?run=${run.id}`;
  const href = run.job_id ? jobPath(run.job_id) : run.conversation_id ? conversationPath(run.conversation_id) : card;
  if (!href) return <li className={layout}>{row}</li>;
  return (
    <li>
      <Link href={href} className={`${layout} -outline-offset-2 hover:bg-sunken`}>
        {row}
      </Link>
    </li>
  );
}

function whoRan({ job_id, conversation_id, landing_of, profile, claimed_by }: Output<"runs.list">[number]): string {
  if (landing_of) return "Landing";
  if (job_id) return `Job · ${profile ?? "script"}`;
  return conversation_id ? `Chat · ${profile}` : claimed_by;
}
