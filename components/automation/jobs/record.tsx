import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/data/operations";
import { RunAsks } from "@/components/shared/run/run-asks";
import { RunLog } from "@/components/shared/run/run-log";
import { Link } from "@/components/ui/link";
import { ProgramOutput } from "@/components/ui/output";
import { Pending } from "@/components/ui/pending";
import { describeAddress } from "@/lib/model/addresses";
import { firstLine, formatAge } from "@/lib/model/format";
import type { Trigger } from "@/lib/model/job-words";
import { cardPath } from "@/lib/model/paths";
import type { FiringView, JobView } from "@/lib/model/views/jobs";
import { DeliveryBadge, FiringBadge } from "./badges";
import { When } from "./when";

const TRIGGERS: Record<Trigger, string> = {
  schedule: "Due by its schedule",
  manual: "Started by hand",
  webhook: "Fired by its webhook",
};

interface Props {
  job: JobView;
  firing: FiringView;
}

export function RecordRow({
  job,
  firing,
  open,
  onToggle,
}: Props & { open: boolean; onToggle(open: boolean): void }): ReactNode {
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => onToggle(!open)}
        className="flex min-h-11 w-full flex-wrap items-center gap-x-3 gap-y-1 px-3.5 py-2 text-start -outline-offset-2 hover:bg-sunken"
      >
        <span className="md:w-42">
          <When at={firing.due_at ?? firing.created_at} zone={job.timezone} />
        </span>
        <span className="min-w-0 flex-1 truncate text-muted">
          <bdi className="max-md:hidden">{!open && firstLine(firing.reason ?? firing.output ?? "")}</bdi>
        </span>
        <span className="flex items-center gap-1.5">
          <FiringBadge firing={firing} />
          <DeliveryBadge deliveries={firing.deliveries} />
          <ChevronDown className={clsx("size-4 text-muted", open && "rotate-180")} />
        </span>
      </button>
      {open && <Details job={job} firing={firing} />}
    </li>
  );
}

function Details({ job, firing }: Props): ReactNode {
  const { run_id, task_id, started_at, ended_at, deliveries } = firing;
  const running = firing.state === "running";
  return (
    <div className="wrap-anywhere flex flex-col gap-2.5 px-3.5 pb-3.5">
      <p className="text-muted text-xs">
        {TRIGGERS[firing.trigger]}
        {run_id !== null &&
          started_at !== null &&
          ended_at !== null &&
          `, and took ${formatAge(ended_at - started_at)}`}
        .
      </p>
      {firing.reason && (
        <p dir="auto" className="whitespace-pre-wrap">
          {firing.reason}
        </p>
      )}
      {task_id && (
        <Link href={cardPath({ board: job.board, id: task_id })} className="w-fit text-accent hover:underline">
          Open the card {task_id}
        </Link>
      )}
      {running && run_id !== null && <RunAsks runId={run_id} />}
      {firing.output && <WholeOutput job={job} firing={firing} />}
      {deliveries.length > 0 && (
        <ul aria-label="Deliveries" className="flex flex-col gap-1">
          {deliveries.map((delivery) => (
            <li key={delivery.id}>
              <DeliveryBadge deliveries={[delivery]} /> to <bdi>{describeAddress(delivery.to)}</bdi>
              {delivery.error && <bdi className="block text-muted text-xs">{delivery.error}</bdi>}
            </li>
          ))}
        </ul>
      )}
      {run_id !== null && <Log run={{ id: run_id, task_id: null, ended_at, stopping: false }} live={running} />}
    </div>
  );
}

/** The list carries only the start of an output, which stands in until the rest has come. */
function WholeOutput({ job, firing }: Props): ReactNode {
  const query = useOperation("jobs.output", { job: job.id, firing_id: firing.id });
  return (
    <>
      <ProgramOutput label={`Output of record ${firing.id}`} text={query.data?.output ?? firing.output ?? ""} />
      {query.error && <Pending query={query} />}
    </>
  );
}

function Log({ run, live }: Parameters<typeof RunLog>[0] & { live: boolean }): ReactNode {
  const [asked, setAsked] = useState<boolean>();
  const open = asked ?? live;
  return (
    <details open={open} onToggle={({ currentTarget }) => currentTarget.open !== open && setAsked(currentTarget.open)}>
      <summary className="w-fit rounded text-muted hover:text-ink">Log of run {run.id}</summary>
      <div className="mt-2">{open && <RunLog run={run} />}</div>
    </details>
  );
}
