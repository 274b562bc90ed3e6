import clsx from "clsx";
import type { ReactNode } from "react";
import { useCan, useFleet } from "@/components/data/session";
import { Link } from "@/components/ui/link";
import { Dot, TONE_TEXT, type Tone } from "@/components/ui/notice";
import { isAlarming } from "@/lib/model/backup-alarm";
import { formatSpend } from "@/lib/model/budgets";
import { CLOCKS } from "@/lib/model/clocks";
import { plural } from "@/lib/model/format";
import type { FleetView } from "@/lib/model/views/fleet";
import { CLOCK_LOOKS } from "./clock-looks";

const MAX_SLOT_MARKS = 12;

export function FleetStrip({ board, serverOnly }: { board?: string; serverOnly?: boolean }): ReactNode {
  const whole = useFleet();
  const isAdmin = useCan("install");
  const fleet = serverOnly ? { ...whole, hosts: whole.hosts.slice(0, 1) } : whole;
  const { used, total } = slotsOfAll(fleet);
  const absent = fleet.hosts.slice(1).filter(({ state }) => state === "absent");
  const here = fleet.boards.find((candidate) => candidate.slug === board);
  const [tone, state] = dispatcherState(fleet, Boolean(here?.pause));
  const marks = Array.from({ length: total <= MAX_SLOT_MARKS ? total : 0 }, (_, slot) => slot);
  return (
    <div className="flex flex-wrap items-center gap-x-4 text-muted text-xs">
      <ClockMark tone={tone} busy={used > 0} text={state} />
      {fleet.clocks
        .filter(({ name }) => name !== "dispatcher")
        .map(({ name, state }) => (
          <ClockMark
            key={name}
            tone={CLOCK_LOOKS[state].tone}
            busy={state === "working"}
            text={`${CLOCKS[name].label} ${state}`}
            minor
          />
        ))}
      {isAlarming(fleet.backup) && (
        <ClockMark
          tone="danger"
          busy={false}
          text={`Backup ${fleet.backup}`}
          href={isAdmin ? "/settings/backups" : undefined}
        />
      )}
      {absent.length > 0 && <ClockMark tone="warn" busy={false} text={`${plural(absent.length, "host")} absent`} />}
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
        <span title="Since 00:00 UTC" className="whitespace-nowrap tabular-nums max-sm:hidden">
          Today: {formatSpend(here.spend_today)}
        </span>
      )}
    </div>
  );
}

/** The server's, and those of each other host that could take work now or is still at some. */
function slotsOfAll({ slots, hosts }: FleetView): FleetView["slots"] {
  return hosts.slice(1).reduce(
    ({ used, total }, host) => ({
      used: used + host.running,
      total: total + (host.state === "up" ? host.slots : host.running),
    }),
    slots,
  );
}

/** A minor clock takes room on a phone only when something is wrong with it. */
function ClockMark({
  tone,
  busy,
  text,
  minor,
  href = "/fleet",
}: {
  tone: Tone;
  busy: boolean;
  text: string;
  minor?: boolean;
  href?: string;
}): ReactNode {
  const well = tone === "ok";
  return (
    <Link
      href={href}
      className={clsx(
        "flex min-h-6 items-center gap-1.5 whitespace-nowrap hover:text-ink",
        minor && well && "max-sm:hidden",
      )}
    >
      <Dot tone={tone} pulse={well && busy} />
      <span className={well ? undefined : `font-medium ${TONE_TEXT[tone]}`}>{text}</span>
    </Link>
  );
}

function dispatcherState(fleet: FleetView, boardPaused: boolean): [Tone, string] {
  if (!fleet.dispatcher.alive) return ["danger", "Dispatcher down"];
  if (fleet.clocks.some(({ name, state }) => name === "dispatcher" && state === "failing")) {
    return ["danger", "Dispatcher failing"];
  }
  if (fleet.pause) return ["warn", "Dispatcher paused"];
  if (boardPaused) return ["warn", "Board paused"];
  return ["ok", slotsOfAll(fleet).used > 0 ? "Dispatcher working" : "Dispatcher idle"];
}
