import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { ActionButton } from "@/components/ui/button";
import { Command } from "@/components/ui/layout";
import { Badge } from "@/components/ui/notice";
import { Steady } from "@/components/ui/steady";
import { identityOf } from "@/lib/model/conversation-facts";
import type { Repeater } from "@/lib/model/conversations";
import type { ConversationView } from "@/lib/model/views/conversations";
import { REPEATER_LOOKS } from "./state";

const STATUSES = {
  active: { label: "Active", tone: "accent" },
  held: { label: "Held", tone: "warn" },
  paused: { label: "Paused", tone: "warn" },
  done: { label: "Done", tone: "ok" },
} as const;

const WORDS: Record<Repeater, { start: string; does: string; end: string }> = {
  goal: { start: "/goal TEXT", does: "works until it is proven.", end: "Clear" },
  heartbeat: { start: "/heartbeat every 5m TEXT", does: "checks in while idle.", end: "Clear" },
  loop: { start: "/loop TEXT", does: "repeats at its own pace.", end: "Stop" },
};

interface Props {
  name: Repeater;
  conversation: ConversationView;
  children: ReactNode;
}

/** A goal, a heartbeat or a loop. Its buttons send the slash commands, so the transcript records each change. */
export function RepeaterPanel({ name, conversation, children }: Props): ReactNode {
  const perform = usePerform();
  const { label, icon: Icon } = REPEATER_LOOKS[name];
  const { start, does, end } = WORDS[name];
  const state = conversation[name];
  const maySpeak = conversation.mine && !conversation.archived;
  const verbs = { active: ["Pause", end], held: ["Pause", end], paused: ["Resume", end], done: ["Clear"] };
  const send = (verb: string): Promise<unknown> =>
    perform("conversations.send", {
      conversation: conversation.id,
      text: `/${name} ${verb.toLowerCase()}`,
      seen: identityOf(conversation, name),
    });
  return (
    <section aria-label={label} className="panel flex flex-col gap-2 p-3">
      <header className="flex items-center gap-1.5">
        <Icon className="size-3.5 text-muted" />
        <h2 className="flex-1 font-semibold">{label}</h2>
        {state ? (
          <Badge tone={STATUSES[state.status].tone}>{STATUSES[state.status].label}</Badge>
        ) : (
          <span className="text-muted text-xs">None</span>
        )}
      </header>
      {!state && maySpeak && (
        <p className="text-muted text-xs/5">
          <Command>{start}</Command> {does}
        </p>
      )}
      {children}
      {state?.reason && (
        <p dir="auto" className="wrap-anywhere text-muted text-xs">
          {state.reason}
        </p>
      )}
      {state && maySpeak && (
        <Steady identity={`${state.id} ${verbs[state.status]}`}>
          <div className="flex gap-1.5 empty:hidden">
            {verbs[state.status].map((verb) => (
              <ActionButton
                key={verb === end ? "end" : "toggle"}
                aria-label={`${verb} the ${name}`}
                action={() => send(verb)}
              >
                {verb}
              </ActionButton>
            ))}
          </div>
        </Steady>
      )}
    </section>
  );
}
