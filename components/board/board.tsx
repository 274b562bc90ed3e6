"use client";

import { Archive, CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import { CardDrawer } from "@/components/card/drawer";
import { useBoards } from "@/components/data/session";
import { Banner } from "@/components/fleet/banners";
import { PauseButton } from "@/components/fleet/pause-button";
import { FleetStrip } from "@/components/fleet/strip";
import { BoardActions } from "./board-actions";
import { BoardMoves } from "./moves";
import { RemoveSampleButton } from "./sample";
import { UnlandedBanner } from "./unlanded";
import { Views } from "./views";

export function Board({ slug }: { slug: string }): ReactNode {
  const board = useBoards().find((candidate) => candidate.slug === slug);
  // The list of boards hears of a new one a moment after its page can load.
  if (!board) return null;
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
      <UnlandedBanner board={slug} />
      <div className="flex min-h-10 shrink-0 items-center gap-x-4 px-4 py-1 max-sm:flex-wrap">
        <FleetStrip board={slug} />
        <p
          dir="auto"
          title={board.description}
          className="min-w-0 flex-1 basis-0 truncate text-end text-muted text-xs max-lg:hidden"
        >
          {board.description}
        </p>
        <div className="-me-2 flex gap-1 max-sm:-ms-2.5 max-sm:flex-wrap sm:ms-auto">
          {board.sample && !board.archived && <RemoveSampleButton />}
          {!board.archived && <BoardActions board={slug} />}
          {!board.archived && <PauseButton scope={{ board: slug }} what="this board" pause={board.pause} />}
        </div>
      </div>
      <BoardMoves board={slug}>
        <Views board={board} />
      </BoardMoves>
      <CardDrawer board={slug} />
    </>
  );
}
