import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { read } from "@/components/data/api";
import { usePerform } from "@/components/data/operations";
import { Row } from "@/components/shared/settings-row";
import { ActionButton, showRefusal } from "@/components/ui/button";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Rows } from "@/components/ui/layout";
import { Badge, Notice, type Tone } from "@/components/ui/notice";
import type { TestStepView } from "@/lib/model/views/lane-setup";

const LOOK_AGAIN_MS = 700;
const STATES: Record<TestStepView["state"], [Tone, string]> = {
  passed: ["ok", "Passed"],
  failed: ["danger", "Failed"],
  unknown: ["neutral", "Unknown"],
  waiting: ["accent", "Waiting"],
  skipped: ["neutral", "Not reached"],
};

export function TestButton({ lane }: { lane: string }): ReactNode {
  return (
    <DialogButton look="quiet" dialog={(onClose) => <TestDialog lane={lane} onClose={onClose} />}>
      Test
    </DialogButton>
  );
}

function TestDialog({ lane, onClose }: { lane: string; onClose: () => void }): ReactNode {
  const perform = usePerform();
  const [id, setId] = useState<string>();
  const close = (): void => {
    if (id) perform("lanes.followTest", { id, stop: true }).catch(showRefusal);
    onClose();
  };
  const start = async (): Promise<void> => setId((await perform("lanes.test", { name: lane })).task_id);
  return (
    <Dialog
      title={`Test ${lane}`}
      description="This starts a real worker on a card that asks it only to report back. Closing this stops the test."
      onClose={close}
    >
      {id ? (
        <Progress id={id} />
      ) : (
        <ActionButton look="primary" action={start}>
          Start the test
        </ActionButton>
      )}
    </Dialog>
  );
}

function Progress({ id }: { id: string }): ReactNode {
  const { data: test, error } = useQuery({
    queryKey: ["lanes.followTest", { id }],
    queryFn: () => read("lanes.followTest", { id }),
    refetchInterval: LOOK_AGAIN_MS,
    refetchIntervalInBackground: true,
    // The first verdict stands: by the next look the probe has been put away, and the lane may have changed.
    enabled: ({ state }) => (state.data?.state ?? "running") === "running",
  });
  if (!test) return <Notice tone={error ? "danger" : "neutral"}>{error?.message ?? "Starting…"}</Notice>;
  return (
    <div className="flex flex-col gap-3">
      <Rows>
        {test.steps.map(({ name, state, detail }) => (
          <Row key={name} name={name} detail={detail}>
            <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge>
          </Row>
        ))}
      </Rows>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {test.state === "passed" && <Notice tone="ok">The lane works.</Notice>}
      {test.state === "failed" && <Notice tone="danger">The lane failed its test.</Notice>}
      {test.state === "failed" && test.log_tail && (
        <pre className="wrap-anywhere whitespace-pre-wrap rounded-md bg-sunken p-3 text-xs">{test.log_tail}</pre>
      )}
    </div>
  );
}
