import { type ReactNode, useState } from "react";
import { useSeeded } from "@/components/data/operations";
import { RECORDS_PER_PAGE, recordsInput, WATCHED } from "@/components/shared/job-address";
import { Rows, Section } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { jobPath } from "@/lib/model/job-words";
import type { JobView } from "@/lib/model/views/jobs";
import { RecordRow } from "./record";

export function Records({ job, before }: { job: JobView; before?: number }): ReactNode {
  const firings = useSeeded("jobs.firings", recordsInput(job.id, before), WATCHED);
  const [chosen, setChosen] = useState<Record<number, boolean>>({});
  const last = firings.length === RECORDS_PER_PAGE ? firings.at(-1) : undefined;
  return (
    <Section title="Records">
      {firings.length === 0 ? (
        <p className="text-muted">
          {before ? "There are no older records." : "None yet. Each due time leaves one: ran, skipped or missed."}
        </p>
      ) : (
        <Rows>
          {firings.map((firing, index) => (
            <RecordRow
              key={firing.id}
              job={job}
              firing={firing}
              open={chosen[firing.id] ?? (index === 0 || firing.state === "running")}
              onToggle={(open) => setChosen({ ...chosen, [firing.id]: open })}
            />
          ))}
        </Rows>
      )}
      <Pager first={before ? jobPath(job.id) : undefined} next={last && `${jobPath(job.id)}?before=${last.id}`} />
    </Section>
  );
}
