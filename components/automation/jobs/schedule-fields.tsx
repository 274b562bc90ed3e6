import { type ComponentProps, type ReactNode, useId, useMemo, useState } from "react";
import { useInteractive } from "@/components/ui/button";
import { FieldRow, TextField } from "@/components/ui/fields";
import { messageOf } from "@/lib/model/errors";
import { describeSchedule, nextRuns, parseSchedule } from "@/lib/model/schedules";
import type { JobView } from "@/lib/model/views/jobs";
import { NextRuns } from "./when";

const RUNS_SHOWN = 3;

type Reading = { words: string; runs: number[]; zone: string } | { problem: string };

/** The browser's zone until another is typed. The server cannot know it, and so renders none. */
export function useZone(given?: string): [zone: string, setZone: (zone: string) => void] {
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

export function ScheduleFields({ job }: { job?: JobView }): ReactNode {
  const [schedule, setSchedule] = useState(job?.schedule ?? "");
  const [zone, setZone] = useZone(job?.timezone);
  const reading = useMemo(() => readSchedule(schedule.trim(), zone.trim(), job), [schedule, zone, job]);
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
        {"problem" in reading ? (
          <p className="text-muted">{reading.problem}</p>
        ) : (
          <>
            {reading.words}
            <NextRuns runs={reading.runs} zone={reading.zone} />
          </>
        )}
      </div>
    </div>
  );
}

function readSchedule(text: string, zone: string, job?: JobView): Reading {
  if (!text) return { problem: "Write it as “in 2h”, “every 30m”, “weekdays at 9am” or “0 9 * * 1”." };
  // "In 2h" counts from when it was first said.
  if (text === job?.schedule && zone === job.timezone) {
    return { words: job.plan.when, runs: job.plan.next_runs.slice(0, RUNS_SHOWN), zone };
  }
  try {
    const now = new Date();
    const schedule = parseSchedule(text, zone, now);
    const runs = nextRuns(schedule, now, RUNS_SHOWN).map((run) => run.getTime() / 1000);
    return { words: describeSchedule(schedule), runs, zone: schedule.zone };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
