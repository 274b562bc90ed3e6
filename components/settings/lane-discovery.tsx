import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { Row } from "@/components/shared/settings-row";
import { ActionButton } from "@/components/ui/button";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Command, Rows } from "@/components/ui/layout";
import { Badge, Notice } from "@/components/ui/notice";
import { NO_CONFIG_CHANGE, previewLane } from "@/lib/model/lane-preview";
import type { FoundAgentView } from "@/lib/model/views/lane-setup";

export function DiscoverButton(): ReactNode {
  return (
    <DialogButton
      dialog={(onClose) => (
        <Dialog title="Agents on this server" description={NO_CONFIG_CHANGE} onClose={onClose}>
          <FoundAgents />
        </Dialog>
      )}
    >
      Find agents
    </DialogButton>
  );
}

function FoundAgents(): ReactNode {
  const { data: agents, error } = useOperation("lanes.discover", {}, { gcTime: 0 });
  if (error) return <Notice tone="danger">{error.message}</Notice>;
  if (!agents) return <Notice>Looking…</Notice>;
  if (agents.length === 0) {
    return <Notice>No hermes, opencode, claude or codex is on the server’s PATH. Install one, then look again.</Notice>;
  }
  return (
    <Rows>
      {agents.map((agent) => (
        <FoundRow key={agent.path} agent={agent} />
      ))}
    </Rows>
  );
}

function FoundRow({ agent }: { agent: FoundAgentView }): ReactNode {
  const perform = usePerform();
  const { lane, version, model, problem, install, warnings, added_as: added } = agent;
  const detail = (
    <>
      <p>{[lane.description, version, model].filter(Boolean).join(" · ")}</p>
      {!added && !problem && <p>{previewLane(lane)}</p>}
      {[problem, ...warnings].filter(Boolean).map((text) => (
        <p key={text} className="text-warn">
          {text}
        </p>
      ))}
      {install && <Command>{install}</Command>}
    </>
  );
  return (
    <Row name={lane.name} badges={<Badge>{lane.kind}</Badge>} detail={detail}>
      {added && <Badge tone="ok">Added</Badge>}
      {!added && !problem && (
        <ActionButton aria-label={`Add ${lane.name}`} action={() => perform("lanes.add", lane)}>
          Add
        </ActionButton>
      )}
    </Row>
  );
}
