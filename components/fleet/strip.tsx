import type { ReactNode } from "react";
import { useFleet } from "@/components/data/session";
import { Dot, TONE_TEXT, type Tone } from "@/components/ui/notice";
import { formatSpend } from "@/lib/model/budgets";
import type { FleetView } from "@/lib/model/views/fleet";

const MAX_SLOT_MARKS = 12;

export function FleetStrip({ board }: { board?: string }): ReactNode {
  const fleet = useFleet();
  const { used, total } = fleet.slots;
  const here = fleet.boards.find((candidate) => candidate.slug === board);
  const [tone, state] = dispatcherState(fleet, Boolean(here?.pause));
  const marks = Array.from({ length: total <= MAX_SLOT_MARKS ? total : 0 }, (_, slot) => slot);
  return (
    <div className="flex flex-wrap items-center gap-x-4 text-muted text-xs">
      <span className="flex items-center gap-1.5 whitespace-nowrap">
        <Dot tone={tone} pulse={tone === "ok" && used > 0} />
        <span className={tone === "ok" ? undefined : `font-medium ${TONE_TEXT[tone]}`}>{state}</span>
      </span>
      <span className="flex items-center gap-1.5 whitespace-nowrap tabular-nums">
        <span className="flex gap-0.5 empty:hidden max-sm:hidden">
          {marks.map((slot) => (
            <span key={slot} className={`h-2.5 w-1 rounded-xs ${slot < used ? "bg-accent" : "bg-edge"}`} />
          ))}
        </span>
        {used} of {total} slots in use
      </span>
      {here?.slots && (
        <span>
          {here.running} of {here.slots} on this board
        </span>
      )}
      {here && (
        <span title="Since 00:00 UTC" className="whitespace-nowrap tabular-nums">
          Today: {formatSpend(here.spend_today)}
        </span>
      )}
    </div>
  );
}

function dispatcherState(fleet: FleetView, boardPaused: boolean): [Tone, string] {
  if (!fleet.dispatcher.alive) return ["danger", "Dispatcher down"];
  if (fleet.pause) return ["warn", "Dispatcher paused"];
  if (boardPaused) return ["warn", "Board paused"];
  return ["ok", fleet.slots.used > 0 ? "Dispatcher working" : "Dispatcher idle"];
}
