import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { useCan, useFleet } from "@/components/data/session";
import { ConfinementBadge } from "@/components/fleet/hosts/confinement";
import { PauseButton } from "@/components/fleet/pause-button";
import { FleetStrip } from "@/components/fleet/strip";
import { LiveRows } from "@/components/shared/live-rows";
import { RemoveButton } from "@/components/shared/remove-button";
import { Row } from "@/components/shared/settings-row";
import { FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import { Empty, Rows, Section } from "@/components/ui/layout";
import { Badge } from "@/components/ui/notice";
import { hostsOfLane } from "@/lib/model/placement";
import type { LaneView } from "@/lib/model/views/fleet";
import { DiscoverButton } from "./lane-discovery";
import { LaneButton } from "./lane-form";
import { TestButton } from "./lane-probe";

export function Lanes(): ReactNode {
  const fleet = useFleet();
  const installs = useCan("install");
  const perform = usePerform();
  return (
    <>
      <Rows>
        <Row name="This server" detail={<FleetStrip serverOnly />}>
          {installs && (
            <FormButton
              button={{ look: "quiet", children: "Change slots" }}
              title="Slots on this server"
              description="The most workers that run here at once, over all lanes and boards."
              verb="Save"
              draft="server-slots"
              seen={{ slots: { total: fleet.slots.total } }}
              submit={(values, key) =>
                perform("fleet.update", { slots: Number(values.text("slots")), seen: values.seen }, key)
              }
            >
              <TextField name="slots" label="Slots" type="number" min={1} defaultValue={fleet.slots.total} required />
            </FormButton>
          )}
          <PauseButton scope={{ all: true }} what="everything" pause={fleet.pause} />
        </Row>
      </Rows>
      <Section
        title="Lanes"
        actions={
          installs && (
            <div className="flex gap-2">
              <DiscoverButton />
              <LaneButton />
            </div>
          )
        }
      >
        <LiveRows
          of={fleet.lanes}
          keyOf={({ name }) => name}
          stateOf={({ pause }) => pause !== null}
          empty={
            <Empty icon={Bot} title="No lanes yet">
              A lane is an agent or a program that cards can be assigned to.{" "}
              {installs ? "Find the agents that are installed here, or add a command." : "An admin can add one."}
            </Empty>
          }
        >
          {(lane) => <LaneRow lane={lane} />}
        </LiveRows>
      </Section>
    </>
  );
}

function LaneRow({ lane }: { lane: LaneView }): ReactNode {
  const perform = usePerform();
  const { name, pause, running, slots } = lane;
  const { hosts } = useFleet();
  const others = hostsOfLane(hosts.slice(1), name).join(", ");
  const where = lane.remote ? `on ${others || "no host"}` : others && `here and on ${others}`;
  const badges = (
    <>
      <Badge>{[lane.kind, ...lane.roles].join(" · ")}</Badge>
      <ConfinementBadge lane={name} />
      {pause && <Badge tone="warn">{running > 0 ? "Draining" : "Paused"}</Badge>}
    </>
  );
  const load = `${running}${slots ? ` of ${slots}` : ""} running · ${lane.queued} queued`;
  return (
    <Row
      name={name}
      badges={badges}
      detail={[load, where, pause?.reason, lane.description].filter(Boolean).join(" · ")}
    >
      <PauseButton scope={{ lane: name }} what={name} pause={pause} />
      {useCan("install") && (
        <>
          <RemoveButton
            subject={{ kind: "lane", name }}
            title={`Remove ${name}`}
            description={describeRemoval(lane, others)}
            seen={{ kind: lane.kind, remote: lane.remote }}
            remove={(shown, key) => perform("lanes.remove", { name, ...shown }, key)}
          />
          {lane.kind !== "manual" && <TestButton lane={name} />}
          <LaneButton lane={lane} />
        </>
      )}
    </Row>
  );
}

function describeRemoval({ name, remote }: LaneView, others: string): string {
  if (!others) return "Its cards stay where they are, and say that their lane is gone.";
  if (remote) return `First remove it on ${others}, with: muster runner lanes rm ${name}`;
  return `This server stops serving it, and forgets its command. It goes on running on ${others}.`;
}
