import type { ReactNode } from "react";
import { useTimed } from "@/components/data/live/clock";
import { useSeeded } from "@/components/data/operations";
import { useBoardName } from "@/components/shared/board-name";
import { Age } from "@/components/ui/age";
import { Rows, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Badge, Dot, type Tone } from "@/components/ui/notice";
import { Steady, useSteadyList } from "@/components/ui/steady";
import { formatSpend } from "@/lib/model/budgets";
import { conversationPath } from "@/lib/model/conversations";
import { formatAge, plural } from "@/lib/model/format";
import { jobPath } from "@/lib/model/job-words";
import { cardPath } from "@/lib/model/paths";
import type { RunState } from "@/lib/model/running";
import type { RunningView } from "@/lib/model/views/running";

/** Output, spend and silence all change with no event. */
const REFETCH_MS = 3000;

const LOOKS: Record<RunState, [Tone, string]> = {
  working: ["accent", "Working"],
  checking: ["accent", "Being checked"],
  judging: ["neutral", "With the judge"],
  waiting: ["neutral", "Waiting"],
  asking: ["danger", "Asks permission"],
  silent: ["warn", "Silent"],
  stopping: ["neutral", "Stopping"],
};

const SUBJECTS = { card: null, job: "Job", conversation: "Conversation", landing: "Landing" };

export function Running(): ReactNode {
  const runs = useSeeded("fleet.running", {}, { refetchInterval: REFETCH_MS });
  const { props, rows } = useSteadyList(runs, (run) => run.run_id);
  const silent = runs.filter(({ state }) => state === "silent").length;
  const count = runs.length > 0 && (
    <span className="text-muted text-xs">
      {plural(runs.length, "run")}
      {silent > 0 && <span className="font-medium text-warn">, {silent} silent</span>}
    </span>
  );
  return (
    <Section title="Running now" actions={count}>
      {rows.length === 0 ? (
        <p className="panel px-3 py-4 text-muted">Nothing is running.</p>
      ) : (
        <Rows {...props}>
          {rows.map(({ key, entry, gone }) => (
            <Steady key={key} identity={String(key)} gone={gone}>
              <RunningRow run={entry} />
            </Steady>
          ))}
        </Rows>
      )}
    </Section>
  );
}

function RunningRow({ run }: { run: RunningView }): ReactNode {
  const { title, state, activity, by, host } = run;
  const [tone, label] = LOOKS[state];
  const age = useTimed((now) => formatAge(now - run.started_at));
  const who = [SUBJECTS[run.subject], by, host === null ? "claimed by hand" : `on ${host}`, useBoardName(run.board)];
  return (
    <li className="grid items-center gap-x-4 gap-y-1 px-3 py-2 md:grid-cols-[minmax(0,1fr)_19rem]">
      <div className="min-w-0">
        <div className="flex items-center gap-2">
          <Dot tone={tone} pulse={tone === "accent"} />
          {title === null ? (
            <span className="text-muted">A hidden card</span>
          ) : (
            <Link href={pathOf(run)} className="truncate font-medium hover:underline">
              <bdi>{title}</bdi>
            </Link>
          )}
          <Badge tone={tone}>{label}</Badge>
        </div>
        <p className="truncate text-muted text-xs">
          {who.filter(Boolean).join(" · ")}
          {activity && (
            <>
              {" "}
              · <bdi>{activity}</bdi>
            </>
          )}
        </p>
      </div>
      <div className="text-muted text-xs tabular-nums md:text-end">
        <p>
          Running for {age} · last sign of life <Age of={run.last_sign_at} />
        </p>
        <p className="first-letter:uppercase">{formatSpend(run.spend)}</p>
      </div>
    </li>
  );
}

function pathOf({ board, task_id, job_id, conversation_id, run_id }: RunningView): string {
  if (task_id) return `${cardPath({ board, id: task_id })}?run=${run_id}`;
  return job_id ? jobPath(job_id) : conversationPath(conversation_id ?? "");
}
