"use client";

import { Archive, CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { useBoards } from "@/components/data/session";
import { PauseButton } from "@/components/fleet/pause-button";
import { FleetStrip } from "@/components/fleet/strip";
import { SwarmButton } from "@/components/orchestration/swarm";
import { Banner } from "@/components/shell/banners";
import { STATUSES } from "@/lib/model/statuses";
import { Column } from "./column";
import { EmptyBoard } from "./empty-board";
import { RemoveSampleButton } from "./sample";

export function Board({ slug }: { slug: string }): ReactNode {
  const snapshot = useSeeded("boards.snapshot", { board: slug });
  const board = useBoards().find((candidate) => candidate.slug === slug) ?? snapshot.board;
  const { counts } = snapshot.board;
  const filled = STATUSES.filter((status) => counts[status]);
  return (
    <>
      <h1 className="sr-only">{board.name}</h1>
      {board.archived && (
        <Banner tone="neutral" icon={Archive}>
          This board is archived: it can be read, and nothing on it starts. An admin can bring it back in Settings.
        </Banner>
      )}
      {board.pause?.reason && (
        <Banner tone="warn" icon={CirclePause}>
          This board is paused: <bdi>{board.pause.reason}</bdi>
        </Banner>
      )}
      <div className="flex min-h-10 shrink-0 items-center gap-x-4 px-4 py-1">
        <FleetStrip board={slug} />
        <p
          dir="auto"
          title={board.description}
          className="min-w-0 flex-1 basis-0 truncate text-end text-muted text-xs max-lg:hidden"
        >
          {board.description}
        </p>
        <div className="-me-2 ms-auto flex gap-1">
          {board.sample && !board.archived && <RemoveSampleButton />}
          {!board.archived && <SwarmButton board={slug} />}
          {!board.archived && <PauseButton scope={{ board: slug }} what="this board" pause={board.pause} />}
        </div>
      </div>
      {filled.length === 0 ? (
        <EmptyBoard board={board} />
      ) : (
        <div className="relative flex min-h-0 flex-1 gap-1.5 overflow-auto px-3 pb-3 max-md:flex-col">
          {STATUSES.map((status) => (
            <Column
              key={status}
              board={slug}
              status={status}
              cards={snapshot.cards.filter((card) => card.status === status)}
              count={counts[status] ?? 0}
              startsFolded={status === "archived" || (status === "done" && filled[0] !== "done")}
            />
          ))}
        </div>
      )}
    </>
  );
}
