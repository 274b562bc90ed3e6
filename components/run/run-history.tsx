"use client";

import { Activity } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useOptimistic, useTransition } from "react";
import { useSeeded } from "@/components/data/operations";
import { useBoards, useFleet } from "@/components/data/session";
import { cardPath } from "@/components/shell/paths";
import { Age } from "@/components/ui/age";
import { useInteractive } from "@/components/ui/button";
import { SelectField } from "@/components/ui/fields";
import { Empty, Page, Rows } from "@/components/ui/layout";
import { Link, ProgressBar } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { firstLine } from "@/lib/model/format";
import type { Input, Output } from "@/lib/operations/types";
import { OUTCOME_LOOKS } from "./outcomes";
import { Duration, OutcomeBadge } from "./run-facts";

type Filter = Input<"runs.list">;

export function RunHistory({ filter }: { filter: Filter }): ReactNode {
  const runs = useSeeded("runs.list", filter);
  const last = runs.length === filter.limit ? runs.at(-1) : undefined;
  const narrowed = filter.board || filter.lane || filter.outcome || filter.before;
  return (
    <Page title="Runs" actions={<Filters filter={filter} />}>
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
        first={filter.before ? pathOf({ ...filter, before: undefined }) : undefined}
        next={last && pathOf({ ...filter, before: last.id })}
      />
    </Page>
  );
}

function pathOf({ board, lane, outcome, before }: Filter): string {
  const given = Object.entries({ board, lane, outcome, before }).filter(([, value]) => value);
  return `/runs?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

function Filters({ filter }: { filter: Filter }): ReactNode {
  const router = useRouter();
  const interactive = useInteractive();
  const [loading, startLoading] = useTransition();
  const [shown, show] = useOptimistic(filter);
  const lanes = new Set([...useFleet().lanes.map((lane) => lane.name), ...(filter.lane ? [filter.lane] : [])]);
  const selects = [
    { name: "board", label: "Board", options: useBoards().map((board) => [board.slug, board.name]) },
    { name: "lane", label: "Lane", options: [...lanes].map((lane) => [lane, lane]) },
    {
      name: "outcome",
      label: "Outcome",
      options: Object.entries(OUTCOME_LOOKS).map(([outcome, { label }]) => [outcome, label]),
    },
  ] as const;
  const choose = (next: Filter): void =>
    startLoading(() => {
      show(next);
      router.push(pathOf(next));
    });
  return (
    <div className="grid w-full grid-cols-2 gap-2 max-sm:*:first:col-span-2 sm:w-md sm:grid-cols-3">
      {selects.map(({ name, label, options }) => (
        <SelectField
          key={name}
          name={name}
          label={label}
          hideLabel
          disabled={!interactive}
          value={shown[name] ?? ""}
          onChange={({ target }) => choose({ ...shown, before: undefined, [name]: target.value })}
        >
          <option value="">All {name}s</option>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </SelectField>
      ))}
      {loading && <ProgressBar />}
    </div>
  );
}

function RunRow({ run }: { run: Output<"runs.list">[number] }): ReactNode {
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
      <span className="truncate text-muted">{run.claimed_by}</span>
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
  if (!run.task_id || run.title === null) return <li className={layout}>{row}</li>;
  return (
    <li>
      <Link
        href={`${cardPath({ board: run.board, id: run.task_id })}?run=${run.id}`}
        className={`${layout} -outline-offset-2 hover:bg-sunken`}
      >
        {row}
      </Link>
    </li>
  );
}
