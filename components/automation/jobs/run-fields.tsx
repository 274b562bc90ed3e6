import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { Checkbox, FieldGroup, FieldRow, Options, SelectField, TextField } from "@/components/ui/fields";
import type { JobKind } from "@/lib/model/job-words";
import { DEFAULT_JOB, type JobSpec } from "@/lib/model/jobs";
import type { JobView } from "@/lib/model/views/jobs";
import { durationText } from "./job-values";

const OVERLAPS: Record<JobSpec["overlap"], string> = {
  skip: "Skip this due time",
  queue: "Wait for it",
  allow: "Run anyway",
};

const CATCH_UPS: Record<JobSpec["catch_up"], string> = {
  latest: "Run the latest",
  all: "Run them all",
  none: "Run none",
};

interface LimitProps {
  job?: JobView;
  kind: JobKind;
  onRepeat(count: number | null): void;
}

export function LimitFields({ job, kind, onRepeat }: LimitProps): ReactNode {
  const spec = job ?? DEFAULT_JOB;
  const overlap = job?.overlap ?? (kind === "card" ? "allow" : "skip");
  return (
    <FieldRow>
      <SelectField key={overlap} name="overlap" label="If the last run is not finished" defaultValue={overlap}>
        <Options of={OVERLAPS} />
      </SelectField>
      <SelectField name="catch_up" label="Due times that pass while Muster is down" defaultValue={spec.catch_up}>
        <Options of={CATCH_UPS} />
      </SelectField>
      <TextField
        name="window_seconds"
        label="Start at most this late"
        defaultValue={durationText(spec.window_seconds)}
      />
      <TextField name="timeout_seconds" label="Time limit of a run" defaultValue={durationText(spec.timeout_seconds)} />
      <TextField
        name="max_failures"
        label="Failures in a row that pause it"
        type="number"
        defaultValue={spec.max_failures}
      />
      <TextField
        name="repeat"
        label="Runs in all"
        type="number"
        placeholder="No limit"
        defaultValue={spec.repeat ?? ""}
        onChange={({ target }) => onRepeat(target.valueAsNumber >= 1 ? Math.floor(target.valueAsNumber) : null)}
      />
    </FieldRow>
  );
}

export function ContextFields({ job }: { job?: JobView }): ReactNode {
  const others = useSeeded("jobs.list", {}).filter(({ id, board }) => id !== job?.id && (!job || board === job.board));
  const chosen = job?.context_from ?? [];
  const names = new Map([
    ["self", "This job"],
    ...chosen.filter((id) => id !== "self").map((id) => [id, id] as const),
    ...others.map(({ id, name }) => [id, name] as const),
  ]);
  return (
    <FieldGroup legend="Take as context the last output of">
      <div className="flex max-h-40 flex-col gap-2 overflow-y-auto p-0.5">
        {[...names].map(([id, name]) => (
          <Checkbox key={id} name="context_from" value={id} label={name} defaultChecked={chosen.includes(id)} />
        ))}
      </div>
    </FieldGroup>
  );
}
