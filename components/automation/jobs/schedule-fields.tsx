import { type ComponentProps, type ReactNode, useId, useMemo, useState } from "react";
import { useOperation } from "@/components/data/operations";
import { useInteractive } from "@/components/ui/button";
import { FieldRow, TextField } from "@/components/ui/fields";
import { messageOf } from "@/lib/model/errors";
import { describeSchedule, nextRuns, parseSchedule, parseZone } from "@/lib/model/schedules";
import type { JobView } from "@/lib/model/views/jobs";
import { NextRuns } from "./when";

const RUNS_SHOWN = 3;

type Reading = { words: string; runs: number[]; zone: string } | { problem: string };

/** The browser's zone until another is typed. The server cannot know it, and so renders none. */
export function useZone(given?: string): [zone: string, setZone: (zone: string | undefined) => void] {
  const [typed, setZone] = useState(given);
  const interactive = useInteractive();
  return [typed ?? (interactive ? Intl.DateTimeFormat().resolvedOptions().timeZone : ""), setZone];
}

export function ZoneField(input: ComponentProps<"input"> & { hint?: string }): ReactNode {
  const list = useId();
  const zones = useInteractive() ? Intl.supportedValuesOf("timeZone") : [];
  return (
    <>
      <TextField name="timezone" label="Time zone" list={list} spellCheck={false} {...input} />
      <datalist id={list}>
        {zones.map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}

export function ScheduleFields({ job, repeat }: { job?: JobView; repeat: number | null }): ReactNode {
  const [schedule, setSchedule] = useState(job?.schedule ?? "");
  const [zone, setZone] = useZone(job?.timezone);
  const typed = { schedule: schedule.trim(), timezone: zone.trim(), repeat };
  return (
    <div className="flex flex-col gap-2">
      <FieldRow>
        <TextField
          name="schedule"
          label="Schedule"
          required
          placeholder="weekdays at 9am"
          defaultValue={job?.schedule}
          onChange={({ target }) => setSchedule(target.value)}
        />
        <ZoneField required value={zone} onChange={({ target }) => setZone(target.value)} />
      </FieldRow>
      <div role="status" className="wrap-anywhere min-h-26 rounded-md bg-sunken px-3 py-2">
        {job && typed.schedule === job.schedule ? <Ongoing job={job} {...typed} /> : <Fresh job={job} {...typed} />}
      </div>
    </div>
  );
}

type Typed = Pick<JobView, "schedule" | "timezone" | "repeat">;

/** Only the server knows how far a job has got, and from when its "in 2h" counts. */
function Ongoing({ job, timezone, repeat }: Typed & { job: JobView }): ReactNode {
  const query = useOperation("jobs.preview", { board: job.board, job: job.id, timezone, repeat }, { gcTime: 0 });
  if (query.error) return <p className="text-muted">{messageOf(query.error)}</p>;
  const plan = query.data?.plan ?? (timezone === job.timezone && repeat === job.repeat ? job.plan : undefined);
  if (!plan) return null;
  const zone = timezone === job.timezone ? timezone : parseZone(timezone);
  return <Runs job={job} words={plan.when} runs={plan.next_runs} zone={zone} />;
}

function Fresh({ job, schedule, timezone, repeat }: Typed & { job?: JobView }): ReactNode {
  const reading = useMemo(() => readSchedule(schedule, timezone), [schedule, timezone]);
  if ("problem" in reading) return <p className="text-muted">{reading.problem}</p>;
  return (
    <Runs job={job} words={reading.words} runs={reading.runs.slice(0, repeat ?? RUNS_SHOWN)} zone={reading.zone} />
  );
}

function Runs({ job, words, runs, zone }: { job?: JobView; words: string; runs: number[]; zone: string }): ReactNode {
  const none = job?.paused_reason
    ? "It is paused, and has no runs until it is resumed."
    : runs.length === 0 && "No run is left.";
  return (
    <>
      {words}
      {none ? (
        <p className="mt-1 text-muted text-xs/5">{none}</p>
      ) : (
        <NextRuns runs={runs.slice(0, RUNS_SHOWN)} zone={zone} />
      )}
    </>
  );
}

function readSchedule(text: string, zone: string): Reading {
  if (!text) return { problem: "Write it as “in 2h”, “every 30m”, “weekdays at 9am” or “0 9 * * 1”." };
  try {
    const now = new Date();
    const schedule = parseSchedule(text, zone, now);
    const runs = nextRuns(schedule, now, RUNS_SHOWN).map((run) => run.getTime() / 1000);
    return { words: describeSchedule(schedule), runs, zone: schedule.zone };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
