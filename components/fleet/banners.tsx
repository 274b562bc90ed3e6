import clsx from "clsx";
import { CirclePause, KeyRound, type LucideIcon, TriangleAlert, WifiOff } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { useData } from "@/components/data/provider";
import { useCan, useFleet } from "@/components/data/session";
import { Command } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { TONE_TEXT, TONE_WASH, type Tone } from "@/components/ui/notice";
import { plural } from "@/lib/model/format";
import type { FleetView } from "@/lib/model/views/fleet";
import { PauseButton } from "./pause-button";

/** Whatever makes every page wrong or idle. One at a time: without a connection, the fleet's state is unknown. */
export function Banners(): ReactNode {
  const { stream } = useData();
  const connection = useSyncExternalStore(stream.subscribe, stream.state, stream.state);
  const fleet = useFleet();
  if (connection === "signed_out") {
    return (
      <Banner tone="danger" icon={KeyRound}>
        You are signed out.{" "}
        <a href="/sign-in" target="_blank" rel="noopener" className="link">
          Sign in again in a new tab
        </a>
        , and this page carries on with what you typed.
      </Banner>
    );
  }
  if (connection === "lost") {
    return (
      <Banner tone="warn" icon={WifiOff}>
        The connection to Muster is lost, so this page may be out of date. Reconnecting…
      </Banner>
    );
  }
  return <Standstill fleet={fleet} />;
}

function waiting(boards: FleetView["boards"]): string {
  const count = boards.reduce((sum, board) => sum + board.ready, 0);
  return count === 0 ? "" : ` ${plural(count, "ready card")} ${count === 1 ? "waits" : "wait"}.`;
}

function Standstill({ fleet }: { fleet: FleetView }): ReactNode {
  const mayResume = useCan("route");
  if (!fleet.dispatcher.alive) {
    return (
      <Banner tone="danger" icon={TriangleAlert}>
        The dispatcher is not running, so no lane will start a card.{waiting(fleet.boards)} Start it on the server with{" "}
        <Command>muster daemon</Command>.
      </Banner>
    );
  }
  const held = fleet.pause ? fleet.boards : fleet.boards.filter((board) => board.pause && board.ready > 0);
  const only = !fleet.pause && held.length === 1 ? held[0] : undefined;
  const pause = fleet.pause ?? only?.pause;
  if (!pause && held.length === 0) return null;
  if (!pause) {
    return (
      <Banner tone="warn" icon={CirclePause}>
        {held.length} boards are paused.{waiting(held)}{" "}
        <Link href="/fleet" className="underline">
          {mayResume ? "Resume them on the fleet page" : "See which, and ask an orchestrator to resume them"}
        </Link>
        .
      </Banner>
    );
  }
  const what = only ? `the board ${only.slug}` : "everything";
  return (
    <Banner
      tone="warn"
      icon={CirclePause}
      action={<PauseButton scope={only ? { board: only.slug } : { all: true }} what={what} pause={pause} />}
    >
      {only ? `The board ${only.slug}` : "Everything"} is paused{pause.reason ? ": " : ", so no card will start"}
      <bdi>{pause.reason?.replace(/\.$/, "")}</bdi>.{waiting(held)}
      {!mayResume && " An orchestrator can resume it."}
    </Banner>
  );
}

export function Banner({
  tone,
  icon: Icon,
  action,
  children,
}: {
  tone: Tone;
  icon: LucideIcon;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div role="status" className={clsx("flex min-h-9 shrink-0 items-center gap-2 border-b px-4 py-1", TONE_WASH[tone])}>
      <Icon className={clsx("size-3.5 shrink-0", TONE_TEXT[tone])} />
      <p className="wrap-anywhere min-w-0 flex-1">{children}</p>
      {action}
    </div>
  );
}
