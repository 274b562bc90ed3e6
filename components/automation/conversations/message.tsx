import clsx from "clsx";
import { Bell, ChevronRight, type LucideIcon, Moon } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Checks } from "@/components/shared/checks";
import { Age } from "@/components/ui/age";
import { Markdown } from "@/components/ui/markdown";
import { Badge } from "@/components/ui/notice";
import { ProgramOutput } from "@/components/ui/output";
import { firstLine } from "@/lib/model/format";
import type { MessageView } from "@/lib/model/views/conversations";
import { REPEATER_LOOKS } from "./state";

interface Props {
  message: MessageView;
  previous?: MessageView;
  /** The lane is a command, whose replies are not Markdown. */
  printed?: boolean;
}

export const Message = memo(function Message({ message, previous, printed }: Props): ReactNode {
  const { kind, quiet, author, text, checks } = message;
  if (kind === "goal" || kind === "heartbeat" || kind === "loop") {
    return (
      <>
        <Findings checks={checks} />
        <Folded {...REPEATER_LOOKS[kind]} message={message} />
      </>
    );
  }
  if (quiet && kind === "agent") return <Folded icon={Moon} label="Nothing to report" message={message} />;
  if (kind === "person" || kind === "command") return <Said message={message} />;
  return (
    <article
      aria-label={`From ${author}`}
      className={clsx("flex flex-col gap-1", kind !== "agent" && "border-s-2 ps-3")}
    >
      <header className="flex items-center gap-2 text-xs">
        {kind === "notice" && <Bell role="img" aria-label="Notice" className="size-3 text-muted" />}
        <bdi className="truncate font-semibold">{author}</bdi> <Age of={message.created_at} />
      </header>
      {kind === "muster" && <Answer text={text} to={previous} />}
      {kind === "notice" && <ProgramOutput text={text} />}
      {kind === "agent" && (printed ? <ProgramOutput text={text} /> : <Markdown text={text} />)}
      <Findings checks={checks} />
    </article>
  );
});

function Findings({ checks }: Pick<MessageView, "checks">): ReactNode {
  return checks.length > 0 && <Checks checks={checks} criteria={[]} />;
}

function Said({ message: { kind, author, text, waiting, quiet, created_at } }: Props): ReactNode {
  return (
    <article aria-label={`From ${author}`} className="flex max-w-[85%] flex-col items-end gap-1 self-end">
      <p
        dir="auto"
        className={clsx(
          "wrap-anywhere whitespace-pre-wrap rounded-xl border px-3 py-1.5",
          waiting || quiet ? "border-edge border-dashed" : "border-transparent bg-accent/10",
          kind === "command" && "font-mono text-xs/5",
        )}
      >
        {text}
      </p>
      {waiting || quiet ? <Badge>{waiting ? "Queued" : "Dropped"}</Badge> : <Age of={created_at} />}
    </article>
  );
}

/** What the CLI printed is laid out in columns. */
function Answer({ text, to }: { text: string; to?: MessageView }): ReactNode {
  if ((to?.kind === "command" || to?.kind === "loop") && /^\/(kanban|blueprint|help)\b/.test(to.text)) {
    return <ProgramOutput text={text} />;
  }
  return (
    <p dir="auto" className="wrap-anywhere whitespace-pre-wrap text-muted">
      {text}
    </p>
  );
}

function Folded({ icon: Icon, label, message }: Props & { icon: LucideIcon; label: string }): ReactNode {
  const { kind, text, waiting, created_at } = message;
  return (
    <details className="group text-muted text-xs">
      <summary className="flex items-center gap-1.5 rounded py-1 hover:text-ink [&::-webkit-details-marker]:hidden">
        <Icon className="size-3.5 shrink-0" />
        <span className="shrink-0 font-medium">{label}</span>
        {kind !== "agent" && <bdi className="truncate">{firstLine(text)}</bdi>}
        <ChevronRight className="me-auto size-3 shrink-0 group-open:rotate-90" />
        {waiting ? <Badge>Queued</Badge> : <Age of={created_at} />}
      </summary>
      <p dir="auto" className="wrap-anywhere mt-1 whitespace-pre-wrap rounded-md bg-sunken p-3 text-xs/4.5">
        {text}
      </p>
    </details>
  );
}
