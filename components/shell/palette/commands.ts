import { Contrast, Keyboard, type LucideIcon, Pause, Play, Plus, SquareKanban } from "lucide-react";
import { usePerform } from "@/components/data/operations";
import { useBoards, useCan, useFleet, useMe } from "@/components/data/session";
import type { Place } from "@/components/shell/places";
import { toggleTheme } from "@/components/shell/preferences";
import { showRefusal } from "@/components/ui/button";
import type { Input } from "@/lib/api/operations/types";
import { boardPath, newCardPath } from "@/lib/model/paths";
import type { BoardView } from "@/lib/model/views/fleet";

export interface PaletteCommand {
  id: string;
  group: "Actions" | "Go to" | "Boards";
  label: string;
  icon: LucideIcon;
  /** Other words that find it. */
  also?: string;
  keys?: string;
  run(): void;
}

export interface Pausing {
  scope: Input<"fleet.resume">;
  what: string;
}

interface Surroundings {
  board?: BoardView;
  places: Place[];
  go(href: string): void;
  showHelp(): void;
  askToPause(pausing: Pausing): void;
}

export function useCommands({ board, places, go, showHelp, askToPause }: Surroundings): PaletteCommand[] {
  const perform = usePerform();
  const boards = useBoards();
  const fleet = useFleet();
  const seesAll = useMe().boards === null;
  const [mayCreate, mayRoute] = [useCan("create"), useCan("route")];
  const open = board && !board.archived ? board : undefined;
  const commands: PaletteCommand[] = [];
  const act = (command: Omit<PaletteCommand, "group">): void => void commands.push({ ...command, group: "Actions" });
  const pauseOrResume = (id: string, paused: unknown, { scope, what }: Pausing): void =>
    paused
      ? act({
          id,
          label: `Resume ${what}`,
          icon: Play,
          run: () => perform("fleet.resume", { ...scope, seen: { pause: paused } }).catch(showRefusal),
        })
      : act({ id, label: `Pause ${what}…`, icon: Pause, run: () => askToPause({ scope, what }) });

  if (open && mayCreate) {
    act({ id: "new", label: "New card", also: "create", icon: Plus, keys: "C", run: () => go(newCardPath(open.slug)) });
  }
  if (open && mayRoute) {
    const paused = fleet.boards.find(({ slug }) => slug === open.slug)?.pause;
    pauseOrResume("pause-board", paused, { scope: { board: open.slug }, what: "this board" });
  }
  if (mayRoute && seesAll) pauseOrResume("pause-all", fleet.pause, { scope: { all: true }, what: "everything" });
  act({ id: "theme", label: "Switch between light and dark", also: "theme", icon: Contrast, run: toggleTheme });
  act({ id: "help", label: "Keyboard shortcuts", also: "help", icon: Keyboard, keys: "?", run: showHelp });

  for (const { name, label, icon, key, href } of places) {
    commands.push({ id: name, group: "Go to", label, icon, keys: `G ${key.toUpperCase()}`, run: () => go(href) });
  }
  for (const { slug, name } of boards.filter(({ archived }) => !archived)) {
    const run = (): void => go(boardPath(slug));
    commands.push({ id: `board ${slug}`, group: "Boards", label: name, also: slug, icon: SquareKanban, run });
  }
  return commands;
}

export function matching(commands: PaletteCommand[], text: string): PaletteCommand[] {
  const terms = text.toLowerCase().split(/\s+/);
  return commands.filter(({ label, also = "" }) =>
    terms.every((term) => ` ${label} ${also}`.toLowerCase().includes(/^\w/.test(term) ? ` ${term}` : term)),
  );
}
