"use client";

import { Contrast, Plus } from "lucide-react";
import { useParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { LandingNews } from "@/components/card/landing-news";
import { useBoards, useCan, useMe } from "@/components/data/session";
import { Banners } from "@/components/fleet/banners";
import { HeaderBoard } from "@/components/shared/header-board";
import { CommandButton } from "@/components/shell/palette/command-button";
import { Button } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { Link } from "@/components/ui/link";
import { newCardPath } from "@/lib/model/paths";
import { BoardSwitcher } from "./board-switcher";
import { Logo } from "./logo";
import { Navigation } from "./navigation";
import { placesFor } from "./places";
import { BOARD_COOKIE, preferredBoard, remember, toggleTheme } from "./preferences";

export function Shell({ lastBoard, children }: { lastBoard?: string; children: ReactNode }): ReactNode {
  const boards = useBoards();
  const inAddress = useParams<{ board?: string }>().board;
  const last = useLastBoard(inAddress, lastBoard);
  const board = boards.find(({ slug }) => slug === inAddress) ?? preferredBoard(boards, last);
  const places = placesFor(useMe().roles, board?.slug);
  const mayCreate = useCan("create");
  return (
    <div className="flex h-dvh flex-col max-md:pb-13">
      <a href="#main" className="sr-only bg-surface focus:not-sr-only focus:p-2">
        Skip to the page
      </a>
      <header className="flex h-12 shrink-0 items-center gap-1 border-b bg-surface px-3 md:h-11 md:px-4">
        <Logo className="me-1 size-5" />
        <BoardSwitcher current={board} />
        <Navigation places={places} />
        <span className="flex-1" />
        <CommandButton board={board} places={places} />
        <Button look="quiet" aria-label="Switch between light and dark" onClick={toggleTheme}>
          <Contrast />
        </Button>
        <AccountLink />
        {board && !board.archived && mayCreate && (
          <Link href={newCardPath(board.slug)} className={`${buttonClass("primary")} ms-1`}>
            <Plus /> New card
          </Link>
        )}
      </header>
      <Banners />
      <LandingNews />
      <main id="main" className="flex min-h-0 flex-1 flex-col">
        <HeaderBoard value={board?.slug}>{children}</HeaderBoard>
      </main>
    </div>
  );
}

function useLastBoard(board?: string, initial?: string): string | undefined {
  const [last, setLast] = useState(initial);
  useEffect(() => {
    if (!board) return;
    setLast(board);
    remember(BOARD_COOKIE, board);
  }, [board]);
  return last;
}

function AccountLink(): ReactNode {
  const me = useMe();
  const lacksPassword = useCan("account") && !me.has_password;
  return (
    <Link href="/settings/account" aria-label={`Account of ${me.name}`} className={buttonClass("quiet")}>
      <span className="grid size-5 place-items-center rounded-full bg-hover text-[10px] text-ink uppercase">
        {[...me.name][0]}
      </span>
      <span className="max-w-32 truncate max-lg:hidden">{me.name}</span>
      {lacksPassword && <span className="font-normal text-accent text-xs max-xl:hidden">Set a password</span>}
    </Link>
  );
}
