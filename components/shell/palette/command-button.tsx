import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState, useTransition } from "react";
import { PauseDialog } from "@/components/fleet/pause-button";
import type { Place } from "@/components/shell/places";
import { Button } from "@/components/ui/button";
import { ProgressBar } from "@/components/ui/link";
import type { BoardView } from "@/lib/model/views/fleet";
import { type Pausing, useCommands } from "./commands";
import { HelpSheet } from "./help-sheet";
import { Palette } from "./palette";
import { useGlobalKeys } from "./use-global-keys";

/** The header's search button, with the palette, the help sheet and the keys that work on every page. */
export function CommandButton({ board, places }: { board?: BoardView; places: Place[] }): ReactNode {
  const router = useRouter();
  const [loading, startLoading] = useTransition();
  const [open, setOpen] = useState<"palette" | "help" | Pausing | null>(null);
  const close = (): void => setOpen(null);
  const showHelp = (): void => setOpen("help");
  const showPalette = (): void => setOpen("palette");
  const go = (href: string): void => startLoading(() => router.push(href));
  const commands = useCommands({ board, places, go, showHelp, askToPause: setOpen });
  useGlobalKeys({
    togglePalette: open === "palette" ? close : showPalette,
    bare: { "/": showPalette, "?": showHelp, c: commands.find(({ id }) => id === "new")?.run },
    afterG: Object.fromEntries(places.map(({ key, href }) => [key, () => go(href)])),
  });
  return (
    <>
      <Button
        look="quiet"
        aria-label="Search and commands"
        title="Search and commands (/)"
        aria-haspopup="dialog"
        aria-keyshortcuts="Control+K Meta+K /"
        onClick={showPalette}
      >
        <Search />
      </Button>
      {loading && <ProgressBar />}
      {open === "palette" && <Palette commands={commands} go={go} onClose={close} />}
      {open === "help" && <HelpSheet places={places} onClose={close} />}
      {open && typeof open === "object" && <PauseDialog {...open} onClose={close} />}
    </>
  );
}
