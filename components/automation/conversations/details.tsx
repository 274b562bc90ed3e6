import type { ReactNode } from "react";
import { Until } from "@/components/automation/jobs/when";
import { ManifestPanel } from "@/components/automation/loops/panel";
import { PatchLinks } from "@/components/learning/patches/conversation-patches";
import { Command } from "@/components/ui/layout";
import { LOOP_MAX_TICKS } from "@/lib/model/conversations";
import { formatInterval } from "@/lib/model/format";
import type { ConversationView, GoalView, HeartbeatView, LoopView } from "@/lib/model/views/conversations";
import { RepeaterPanel } from "./repeater-panel";

export function Details({ conversation }: { conversation: ConversationView }): ReactNode {
  const { goal, heartbeat, loop, board, owner, model, workdir } = conversation;
  return (
    <div className="flex flex-col gap-3">
      <RepeaterPanel name="goal" conversation={conversation}>
        {goal && <Goal goal={goal} />}
      </RepeaterPanel>
      <RepeaterPanel name="heartbeat" conversation={conversation}>
        {heartbeat && <Heartbeat heartbeat={heartbeat} />}
      </RepeaterPanel>
      <RepeaterPanel name="loop" conversation={conversation}>
        {loop && <Loop loop={loop} />}
      </RepeaterPanel>
      <PatchLinks conversation={conversation.id} />
      <div className="flex flex-col gap-2 px-3">
        <Facts of={{ Owner: owner, Board: board, Model: model, Folder: workdir }} />
        <ManifestPanel id={conversation.id} />
      </div>
    </div>
  );
}

function Goal({ goal: { title, contract, gates, turns, max_turns, wait } }: { goal: GoalView }): ReactNode {
  const numbered = (items: ReactNode[]): ReactNode =>
    items.length > 0 && (
      <ol className="flex list-inside list-decimal flex-col gap-1 marker:text-muted">
        {items.map((item, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the commands know them by their number, too.
          <li key={index}>{item}</li>
        ))}
      </ol>
    );
  return (
    <Facts
      about={title}
      of={{
        Turns: `${turns} of ${max_turns}`,
        "Waits for": wait?.reason,
        Resumes: wait && <Until at={wait.until} />,
        Outcome: contract.outcome !== title && contract.outcome,
        Proof: contract.verification,
        Constraints: contract.constraints,
        Scope: contract.boundaries,
        "Stop when": contract.stop_when,
        Criteria: numbered(contract.criteria),
        Gates: numbered(gates.map(({ name, command }) => <Command key={command}>{name ?? command}</Command>)),
      }}
    />
  );
}

function Heartbeat({ heartbeat }: { heartbeat: HeartbeatView }): ReactNode {
  const { status, prompt, seconds, watch, next_at, ticks, skipped, reply_to } = heartbeat;
  return (
    <Facts
      about={prompt}
      of={{
        Every: formatInterval(seconds) + (watch ? ", if the board has changed" : ""),
        Next: status === "active" && <Next at={next_at} />,
        Ticks: skipped > 0 ? `${ticks}, and ${skipped} skipped` : String(ticks),
        "Reports to": reply_to,
      }}
    />
  );
}

function Loop({ loop }: { loop: LoopView }): ReactNode {
  const { status, prompt, seconds, self_paced, times, until, next_at, ticks, reply_to } = loop;
  return (
    <Facts
      about={prompt}
      of={{
        Every: formatInterval(seconds) + (self_paced ? ", self-paced" : ""),
        Next: status === "active" && <Next at={next_at} />,
        Ticks: `${ticks} of ${times ?? `at most ${LOOP_MAX_TICKS}`}`,
        Until: until,
        "Reports to": reply_to,
      }}
    />
  );
}

function Next({ at }: { at: number | null }): ReactNode {
  return at === null ? "after this tick" : <Until at={at} />;
}

/** Leaves out what has no value. */
function Facts({ about, of }: { about?: string; of: Record<string, ReactNode> }): ReactNode {
  return (
    <>
      {about && (
        <p dir="auto" className="wrap-anywhere line-clamp-6 whitespace-pre-wrap">
          {about}
        </p>
      )}
      <dl className="grid grid-cols-[4.75rem_1fr] gap-x-2 gap-y-1 text-xs/4.5">
        {Object.entries(of).map(
          ([label, value]) =>
            value && (
              <div key={label} className="contents">
                <dt className="text-muted">{label}</dt>
                <dd dir="auto" className="wrap-anywhere min-w-0">
                  {value}
                </dd>
              </div>
            ),
        )}
      </dl>
    </>
  );
}
