import { Pause, Pencil, Play, Square, Zap } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { editJobPath } from "@/components/shared/job-address";
import { ActionButton } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { FormButton } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { Steady } from "@/components/ui/steady";
import type { JobView } from "@/lib/model/views/jobs";
import { versionOf } from "./version";

export function JobControls({ job: view }: { job: JobView }): ReactNode {
  const { id: job, state, name, hash, last, under_way, paused_reason, moves = [] } = view;
  const seen = { state, ...versionOf(view) };
  const perform = usePerform();
  const router = useRouter();
  if (!moves.includes("update")) return null;
  return (
    <Steady identity={`${state} ${hash} ${under_way}`}>
      <div className="flex flex-wrap gap-2">
        {moves.includes("stop") && (
          <ActionButton action={() => perform("jobs.stop", { job, seen: { under_way } })}>
            <Square /> Stop
          </ActionButton>
        )}
        {moves.includes("run") && (
          <ActionButton action={() => perform("jobs.run", { job, seen: { ...seen, last: last && { id: last.id } } })}>
            <Zap /> Run now
          </ActionButton>
        )}
        {state === "scheduled" && moves.includes("pause") && (
          <ActionButton action={() => perform("jobs.pause", { job, seen })}>
            <Pause /> Pause
          </ActionButton>
        )}
        {state === "paused" && moves.includes("resume") && (
          <ActionButton look="primary" action={() => perform("jobs.resume", { job, seen: { ...seen, paused_reason } })}>
            <Play /> Resume
          </ActionButton>
        )}
        <Link href={editJobPath(job)} className={buttonClass()}>
          <Pencil /> Edit
        </Link>
        {/* A job that waits is declined or withdrawn under its plan instead. */}
        {state !== "pending" && moves.includes("remove") && (
          <FormButton
            button={{ look: "danger", children: "Remove" }}
            title={`Remove “${name}”?`}
            description="It never runs again, and a run that is under way is stopped. Its records and cards stay."
            verb="Remove"
            danger
            draft={false}
            seen={seen}
            submit={(values, key) =>
              perform("jobs.remove", { job, seen: values.seen }, key).then(() => router.push("/cron"))
            }
          />
        )}
      </div>
    </Steady>
  );
}
