"use client";

import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { useBoards } from "@/components/data/session";
import { useBoardName } from "@/components/shared/board-name";
import { Command, Page, Rows, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Badge, Notice } from "@/components/ui/notice";
import { labelFlag, MECHANISM_WORDS } from "@/lib/model/manifest";
import { newCardPath } from "@/lib/model/paths";
import type { LoopSummary } from "@/lib/model/views/manifest";
import { Chooser } from "./chooser";
import { FlagBadge } from "./flag";
import { ManifestPanel, WATCHING_CLOCKS } from "./panel";

export function Loops(): ReactNode {
  const { loops, truncated } = useSeeded("manifest.list", {}, WATCHING_CLOCKS);
  const board = useBoards().find(({ archived }) => !archived);
  const flagged = loops.filter(({ flags }) => flags.length > 0).length;
  return (
    <Page title="Loops">
      <p className="-mt-2 text-muted">
        {loops.length === 0
          ? "Nothing repeats yet. Jobs, cards in goal mode, and conversations’ goals, heartbeats and loops will be listed here."
          : "All that repeats by itself. Each manifest shows the values in force, and where they were set."}
      </p>
      {loops.length > 0 && (
        <Section
          title="Live"
          actions={<span className="text-muted text-xs">{`${flagged} of ${loops.length} flagged`}</span>}
        >
          <Rows>
            {loops.map((loop) => (
              <Row key={`${loop.id} ${loop.mechanism}`} loop={loop} />
            ))}
          </Rows>
        </Section>
      )}
      {truncated && (
        <Notice>
          Only the newest of each kind are listed. <Command>muster manifest --limit 500</Command> lists more.
        </Notice>
      )}
      <Chooser newCardHref={board ? newCardPath(board.slug) : "/"} />
    </Page>
  );
}

function Row({ loop }: { loop: LoopSummary }): ReactNode {
  const facts = [useBoardName(loop.board), loop.state, loop.maker, loop.trigger].filter(Boolean);
  const flags = new Map(loop.flags.map((flag) => [labelFlag(flag), flag]));
  return (
    <li className="flex flex-col gap-0.5 px-3 pt-2.5 pb-2">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Badge>{MECHANISM_WORDS[loop.mechanism].label}</Badge>
        <Link href={loop.link} className="min-w-40 flex-1 truncate font-medium hover:underline">
          <bdi>{loop.title}</bdi>
        </Link>
        {[...flags].map(([label, flag]) => (
          <FlagBadge key={label} flag={flag} />
        ))}
      </div>
      <p className="wrap-anywhere line-clamp-2 text-muted text-xs/5">
        <bdi>{facts.join(" · ")}</bdi>
      </p>
      <ManifestPanel id={loop.id} only={loop.mechanism} />
    </li>
  );
}
