"use client";

import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { ManifestPanel } from "@/components/automation/loops/panel";
import { Proposals } from "@/components/automation/planning/proposals";
import { useSeeded } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { useBoards } from "@/components/data/session";
import { CardDiagnostics } from "@/components/fleet/diagnostics";
import { CardSubscriptions } from "@/components/integrations/notifications/card-subscriptions";
import { Link } from "@/components/ui/link";
import { boardPath } from "@/lib/model/paths";
import { Asks } from "./asks";
import { Attachments } from "./attachments";
import { Breaker } from "./breaker";
import { CardPatches } from "./card-patches";
import { Checks } from "./checks";
import { Goal } from "./goal";
import { Handoffs, WaitingHandoff } from "./handoff";
import { Heading } from "./heading";
import { Intents } from "./intents";
import { useCardKeys } from "./keys";
import { Landings } from "./landings";
import { Links } from "./links";
import { Moves } from "./moves";
import { Properties } from "./properties";
import { Timeline } from "./timeline";
import { useAnchor } from "./use-anchor";
import { WhyPanel } from "./why-panel";

export function CardDetail({ board, id, askedRun }: { board: string; id: string; askedRun?: number }): ReactNode {
  const card = useSeeded("cards.show", { board, id });
  const { task } = card;
  const boardName = useBoards().find((candidate) => candidate.slug === task.board)?.name ?? task.board;
  const breadcrumb = (
    <nav aria-label="Breadcrumb" className="flex items-center gap-1 text-muted">
      <Link href={boardPath(task.board)} className="truncate hover:text-ink">
        <bdi>{boardName}</bdi>
      </Link>
      <ChevronRight className="size-3.5 shrink-0" />
      <span className="font-mono text-xs">{task.id}</span>
    </nav>
  );
  return <CardBody key={id} card={card} askedRun={askedRun} above={breadcrumb} />;
}

/** The card, as its page and the drawer both show it. */
export function CardBody({
  card,
  askedRun,
  above,
}: {
  card: CardDetails;
  askedRun?: number;
  above?: ReactNode;
}): ReactNode {
  const { task } = card;
  const keys = useCardKeys();
  const anchored = useAnchor();
  return (
    <div ref={anchored} className="relative flex-1 overflow-y-auto">
      <article
        ref={keys}
        className="mx-auto grid max-w-6xl gap-x-10 gap-y-6 p-4 md:p-8 md:pt-6 lg:grid-cols-[minmax(0,1fr)_17rem] lg:grid-rows-[auto_1fr]"
      >
        <div className="flex min-w-0 flex-col gap-6">
          <header className="flex flex-col gap-2">
            {above}
            <Heading card={card} />
          </header>
          <WhyPanel card={card}>
            <Moves card={card} />
          </WhyPanel>
          <CardDiagnostics card={task} />
          <Breaker card={card} />
          <Asks card={card} />
          <Proposals card={card} />
          <Goal card={card} />
          <Landings card={card} askedRun={askedRun} />
          <WaitingHandoff card={card} />
          <Handoffs card={card} />
          <CardPatches card={card} />
          <Intents card={card} />
          <ManifestPanel id={task.id} />
        </div>
        <aside className="flex min-w-0 flex-col gap-5 lg:row-span-2 [&_header>button]:-me-2">
          <Properties card={card} />
          <Checks card={card} />
          <Links card={card} />
          <Attachments card={card} />
          <CardSubscriptions card={card} />
        </aside>
        <Timeline card={card} askedRun={askedRun} />
      </article>
      <div />
    </div>
  );
}
