import { type ReactNode, useState } from "react";
import type { CardDetails } from "@/components/data/queries";
import { useWhy } from "@/components/data/session";
import { CheckResult } from "@/components/shared/checks";
import { RunLog } from "@/components/shared/run/run-log";
import { Age } from "@/components/ui/age";
import { Section } from "@/components/ui/layout";
import { Markdown } from "@/components/ui/markdown";
import { Badge, Notice, type Tone } from "@/components/ui/notice";
import { describeLanding, hasOwnWords } from "@/lib/model/landing-words";
import { isUnderWay, type LandingStatus } from "@/lib/model/repositories";
import type { LandingView } from "@/lib/model/views/landing";

const LOOKS: Record<LandingStatus, [label: string, tone: Tone]> = {
  queued: ["Queued", "neutral"],
  checking: ["Checking", "accent"],
  moving: ["Landing", "accent"],
  pushed: ["Pushed", "accent"],
  open: ["Pull request", "accent"],
  landed: ["Landed", "ok"],
  conflict: ["Conflict", "warn"],
  returned: ["Sent back", "warn"],
  failed: ["Failed", "danger"],
  cancelled: ["Called off", "neutral"],
};

/** Each try to put the card's work on its branch, with its evidence. `askedRun` opens that landing's log. */
export function Landings({ card, askedRun }: { card: CardDetails; askedRun?: number }): ReactNode {
  const [last, ...earlier] = card.landings;
  const why = useWhy(card.face);
  if (!last) return null;
  const isCurrent = card.task.landing !== null;
  return (
    <Section title={isCurrent ? "Landing" : "Last landing"}>
      <div className="panel flex flex-col gap-2 p-3.5">
        <p className="wrap-anywhere">
          <Headline landing={last} />
        </p>
        {isUnderWay(last.status) && !why.moving && <Notice tone="warn">{why.reason}.</Notice>}
        <Evidence key={last.id} landing={last} showsLog={last.run_id === askedRun} />
      </div>
      {earlier.map((landing) => (
        <Fold key={landing.id} startsOpen={landing.run_id === askedRun} summary={<Headline landing={landing} />}>
          <div className="panel flex flex-col gap-2 p-3.5">
            <Evidence landing={landing} showsLog={landing.run_id === askedRun} />
          </div>
        </Fold>
      ))}
    </Section>
  );
}

function Headline({ landing }: { landing: LandingView }): ReactNode {
  const [label, tone] = LOOKS[landing.status];
  return (
    <>
      <Badge tone={tone}>{label}</Badge> <span className="ms-1">The work {describeLanding(landing)}.</span>
    </>
  );
}

function Evidence({ landing, showsLog }: { landing: LandingView; showsLog: boolean }): ReactNode {
  const { run_id: run, pull_request: url, detail, tip } = landing;
  const endedAt = isUnderWay(landing.status) ? null : (landing.ended_at ?? landing.created_at);
  return (
    <>
      <p className="wrap-anywhere text-muted text-xs">
        Asked by <bdi>{landing.requested_by}</bdi> · <Age of={landing.created_at} /> · commit{" "}
        <code>{landing.commit.slice(0, 8)}</code>
        {landing.status === "landed" && tip && (
          <>
            {" "}
            · landed as <code>{tip.slice(0, 8)}</code>
          </>
        )}
      </p>
      {url && /^https?:\/\//.test(url) && (
        <a href={url} target="_blank" rel="noreferrer" className="link wrap-anywhere w-fit underline">
          {url}
        </a>
      )}
      {detail &&
        hasOwnWords(landing) &&
        (landing.status === "failed" ? (
          <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
            {detail}
          </p>
        ) : (
          <Markdown text={detail} />
        ))}
      {landing.checks.map((check) => (
        <CheckResult key={check.name + check.detail} check={check} />
      ))}
      {run !== null && (
        <Fold startsOpen={showsLog} summary={<span className="text-xs">Log</span>}>
          <div className="overflow-hidden rounded-md border">
            <RunLog run={{ id: run, task_id: null, ended_at: endedAt, stopping: false }} />
          </div>
        </Fold>
      )}
    </>
  );
}

interface FoldProps {
  startsOpen: boolean;
  summary: ReactNode;
  children: ReactNode;
}

/** What it holds is loaded only once it is open. */
function Fold({ startsOpen, summary, children }: FoldProps): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="wrap-anywhere w-fit py-1 text-muted">{summary}</summary>
      {open && children}
    </details>
  );
}
