import clsx from "clsx";
import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { Rows, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Badge } from "@/components/ui/notice";
import { STATUS_LOOKS } from "@/components/ui/status";
import { Steady, useSteadyList } from "@/components/ui/steady";
import { formatSpend } from "@/lib/model/budgets";
import { boardPath } from "@/lib/model/paths";
import { COLUMNS } from "@/lib/model/statuses";
import type { BoardSummary } from "@/lib/model/views/fleet";
import { PauseButton } from "./pause-button";

/** Spend grows without a move, so the stream alone would leave it behind. */
const REFETCH_MS = 10_000;

export function Boards(): ReactNode {
  const boards = useSeeded("fleet.boards", {}, { refetchInterval: REFETCH_MS });
  const { props, rows } = useSteadyList(boards, ({ slug }) => slug);
  return (
    <Section title="Boards">
      {rows.length === 0 ? (
        <p className="panel px-3 py-4 text-muted">You are on no open board. An admin can add you to one.</p>
      ) : (
        <Rows {...props}>
          {rows.map(({ key, entry, gone }) => (
            <Steady key={key} identity={entry.slug} gone={gone}>
              <BoardRow {...entry} />
            </Steady>
          ))}
        </Rows>
      )}
    </Section>
  );
}

function BoardRow({ slug, name, counts, needs_person, running, slots, spend_today, pause }: BoardSummary): ReactNode {
  return (
    <li className="grid items-center gap-x-4 gap-y-2 px-3 py-2.5 max-lg:grid-cols-[1fr_auto] lg:grid-cols-[1fr_30rem_5.5rem]">
      <div className="flex min-w-0 flex-col gap-1">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <Link href={boardPath(slug)} dir="auto" className="truncate font-medium hover:underline">
            {name}
          </Link>
          {pause && <Badge tone="warn">Paused</Badge>}
          {needs_person > 0 && (
            <Badge tone="accent">
              {needs_person.toLocaleString("en")} {needs_person === 1 ? "needs" : "need"} a person
            </Badge>
          )}
        </div>
        <p className="wrap-anywhere text-muted text-xs tabular-nums">
          {slots === null ? `${running} ${running === 1 ? "slot" : "slots"}` : `${running} of ${slots} slots`} in use ·{" "}
          <span title="Since 00:00 UTC">Today: {formatSpend(spend_today)}</span>
          {pause?.reason && (
            <>
              {" "}
              · <bdi>{pause.reason}</bdi>
            </>
          )}
        </p>
      </div>
      <dl className="grid grid-cols-4 gap-y-1.5 max-lg:order-last max-lg:col-span-2 sm:grid-cols-8">
        {COLUMNS.map((status) => (
          <div key={status} className="lg:text-center">
            <dt className="text-muted text-xs">{STATUS_LOOKS[status].label}</dt>
            <dd className={clsx("tabular-nums", counts[status] ? "font-semibold" : "text-muted")}>
              {(counts[status] ?? 0).toLocaleString("en")}
            </dd>
          </div>
        ))}
      </dl>
      <div className="justify-self-end">
        <PauseButton scope={{ board: slug }} what={`the board ${slug}`} pause={pause} />
      </div>
    </li>
  );
}
