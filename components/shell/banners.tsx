import clsx from "clsx";
import { CirclePause, KeyRound, type LucideIcon, TriangleAlert, WifiOff } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { useData } from "@/components/data/provider";
import { useFleet } from "@/components/data/session";
import { PauseButton } from "@/components/fleet/pause-button";
import { Command } from "@/components/ui/layout";
import { TONE_TEXT, TONE_WASH, type Tone } from "@/components/ui/notice";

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
  if (!fleet.dispatcher.alive) {
    return (
      <Banner tone="danger" icon={TriangleAlert}>
        The dispatcher is not running, so no lane will start a card. Start it on the server with{" "}
        <Command>muster daemon</Command>.
      </Banner>
    );
  }
  return (
    fleet.pause && (
      <Banner
        tone="warn"
        icon={CirclePause}
        action={<PauseButton scope={{ all: true }} what="everything" pause={fleet.pause} />}
      >
        Everything is paused{fleet.pause.reason ? `: ${fleet.pause.reason}` : ", so no card will start."}
      </Banner>
    )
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
