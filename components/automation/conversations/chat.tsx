import { ArrowLeft, PanelRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useDraft } from "@/components/data/drafts";
import { useSeeded } from "@/components/data/operations";
import { buttonClass } from "@/components/ui/button-class";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { Badge } from "@/components/ui/notice";
import { Scroller } from "@/components/ui/scroller";
import { listPath } from "./address";
import { Composer, composerDraft } from "./composer";
import { ArchiveButton, RenameButton, StopButton } from "./controls";
import { Details } from "./details";
import { State } from "./state";
import { Transcript } from "./transcript";

export function Chat({ id }: { id: string }): ReactNode {
  const conversation = useSeeded("conversations.show", { conversation: id });
  const { title, lane, owner, mine, archived, state } = conversation;
  const [sent, setSent] = useState(0);
  // A text that is being typed stays within reach when someone archives the conversation.
  const [draft] = useDraft(composerDraft(id));
  const details = <Details conversation={conversation} />;
  return (
    <>
      <div className="flex min-w-0 flex-1 flex-col bg-surface">
        <header className="flex h-13 shrink-0 items-center gap-1 border-b px-2 md:px-4">
          <Link href={listPath(false)} aria-label="All conversations" className={`${buttonClass("quiet")} md:hidden`}>
            <ArrowLeft />
          </Link>
          <div className="min-w-0 flex-1">
            <h1 className="truncate font-semibold">
              <bdi>{title}</bdi>
            </h1>
            <p className="flex gap-2.5 text-muted text-xs">
              <bdi className="truncate">{lane}</bdi> <State of={state} />
            </p>
          </div>
          {archived && <Badge>Archived</Badge>}
          <RenameButton conversation={conversation} />
          <ArchiveButton conversation={conversation} />
          <DialogButton
            look="quiet"
            aria-label="Goal, heartbeat and loop"
            className="xl:hidden"
            dialog={(onClose) => (
              <Dialog title="Goal, heartbeat and loop" description={<bdi>{title}</bdi>} onClose={onClose}>
                {details}
              </Dialog>
            )}
          >
            <PanelRight />
          </DialogButton>
        </header>
        <Transcript conversation={conversation} sent={sent} />
        <div className="mx-auto w-full max-w-3xl px-3 pb-3 md:px-6">
          {mine && (!archived || draft) ? (
            <Composer conversation={conversation} onSent={() => setSent((count) => count + 1)} />
          ) : (
            <div className="flex min-h-11 items-center justify-between gap-3 rounded-lg bg-sunken px-3 py-1.5 text-muted">
              <p>{archived ? "This conversation is archived." : `Only ${owner} can speak here.`}</p>
              <StopButton conversation={conversation} />
            </div>
          )}
        </div>
      </div>
      <aside aria-label="Goal, heartbeat and loop" className="flex w-80 shrink-0 border-s max-xl:hidden 2xl:w-96">
        <Scroller as="div" className="relative min-w-0 flex-1 overflow-y-auto p-4 -outline-offset-2">
          {details}
        </Scroller>
      </aside>
    </>
  );
}
