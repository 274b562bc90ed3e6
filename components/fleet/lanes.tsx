import type { ReactNode } from "react";
import { useFleet } from "@/components/data/session";
import { Rows, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Badge, type Tone } from "@/components/ui/notice";
import { Steady, useSteadyList } from "@/components/ui/steady";
import { type LaneState, laneState } from "@/lib/model/lane-state";
import { hostsOfLane } from "@/lib/model/placement";
import type { LaneView } from "@/lib/model/views/fleet";
import { ConfinementBadge } from "./hosts/confinement";
import { PauseButton } from "./pause-button";

const LOOKS: Record<LaneState, [Tone, string]> = {
  paused: ["warn", "Paused"],
  manual: ["neutral", "Claimed by hand"],
  unconfinable: ["danger", "Cannot be confined"],
  stalled: ["danger", "No host is up"],
  full: ["accent", "Full"],
  working: ["accent", "Working"],
  waiting: ["neutral", "Waiting"],
  idle: ["neutral", "Idle"],
};

export function Lanes(): ReactNode {
  const fleet = useFleet();
  const { props, rows } = useSteadyList(fleet.lanes, ({ name }) => name);
  return (
    <Section title="Lanes">
      {rows.length === 0 ? (
        <p className="panel px-3 py-4 text-muted">
          No lanes yet. A lane is an agent or a program that works on cards, and an admin adds one in Settings.
        </p>
      ) : (
        <Rows {...props}>
          {rows.map(({ key, entry: lane, gone }) => (
            <Steady key={key} identity={lane.name} gone={gone}>
              <LaneRow lane={lane} state={laneState(lane, fleet)} />
            </Steady>
          ))}
        </Rows>
      )}
    </Section>
  );
}

function LaneRow({ lane, state }: { lane: LaneView; state: LaneState }): ReactNode {
  const { name, running, slots, queued, pause } = lane;
  const { hosts } = useFleet();
  const serving = hosts.length > 1 ? hostsOfLane(hosts, name) : [];
  const [tone, label] = LOOKS[state];
  return (
    <li className="grid items-center gap-x-4 gap-y-1 px-3 py-2 max-md:grid-cols-[1fr_auto] md:grid-cols-[1fr_16rem_5.5rem]">
      <div className="min-w-0">
        <div className="flex items-center gap-2">
          <Link href={`/runs?${new URLSearchParams({ lane: name })}`} className="truncate font-medium hover:underline">
            {name}
          </Link>
          <Badge tone={tone}>{state === "stalled" && hosts.length === 1 ? "No dispatcher" : label}</Badge>
          <ConfinementBadge lane={name} />
        </div>
        <p className="truncate text-muted text-xs">
          <bdi>{pause?.reason ?? (lane.description || lane.kind)}</bdi>
          {serving.length > 0 && ` · on ${serving.join(", ")}`}
        </p>
      </div>
      <div className="grid grid-cols-2 text-muted text-xs tabular-nums max-md:order-last max-md:col-span-2">
        <span>{slots === null ? `${running} running` : `${running} of ${slots} in use`}</span>
        <span className={queued > 0 ? "font-medium text-ink" : undefined}>{queued.toLocaleString("en")} queued</span>
      </div>
      <div className="justify-self-end">
        <PauseButton scope={{ lane: name }} what={`the lane ${name}`} pause={pause} />
      </div>
    </li>
  );
}
