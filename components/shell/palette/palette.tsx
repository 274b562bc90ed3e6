import { Command } from "cmdk";
import { Search } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import { Hit } from "@/components/board/search/hit";
import { useTypedSearch } from "@/components/board/search/use-search";
import { useBoards } from "@/components/data/session";
import { isComposing } from "@/components/ui/form";
import { cardPath, searchPath } from "@/lib/model/paths";
import { QUERY_CHARACTERS } from "@/lib/model/views/search";
import { matching, type PaletteCommand } from "./commands";
import { Keys } from "./help-sheet";

const HITS = { limit: 8 };
const SEARCH_ALL = "search all";
const ITEM =
  "flex min-h-9 cursor-pointer items-center gap-2 rounded-md px-2.5 py-1.5 data-[selected=true]:bg-hover [&>svg]:size-3.5 [&>svg]:shrink-0 [&>svg]:text-muted";

interface PaletteProps {
  commands: PaletteCommand[];
  go(href: string): void;
  onClose(): void;
}

export function Palette({ commands, go, onClose }: PaletteProps): ReactNode {
  const [opener] = useState(() => document.activeElement);
  const [text, setText] = useState("");
  const { hits, behind, error } = useTypedSearch(text, HITS);
  const boards = useBoards();
  const shown = matching(commands, text);
  // Enter must never open a card that was found for earlier text.
  const first = shown[0]?.id ?? (behind ? undefined : hits[0]?.id) ?? SEARCH_ALL;
  const [selected, setSelected] = useState(first);
  useEffect(() => setSelected(first), [first]);
  const choose = (run: () => void) => (): void => {
    onClose();
    run();
  };
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-black/45 p-3 md:pt-[12vh]">
          <Radix.Content
            aria-describedby={undefined}
            className="panel mx-auto max-w-xl overflow-hidden shadow-2xl outline-none"
            onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          >
            <Radix.Title className="sr-only">Command palette</Radix.Title>
            <Command
              label="Search or run a command"
              shouldFilter={false}
              vimBindings={false}
              loop
              value={selected}
              onValueChange={setSelected}
            >
              <div className="flex items-center gap-2 border-b px-4">
                <Search className="size-4 shrink-0 text-muted" />
                <Command.Input
                  value={text}
                  onValueChange={setText}
                  dir="auto"
                  maxLength={QUERY_CHARACTERS}
                  placeholder="Search cards, or type a command…"
                  className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted"
                />
              </div>
              <Command.List className="max-h-[min(28rem,60dvh)] scroll-py-8 overflow-y-auto p-1.5">
                {[...new Set(shown.map(({ group }) => group))].map((group) => (
                  <Group key={group} heading={group}>
                    {shown
                      .filter((command) => command.group === group)
                      .map(({ id, label, icon: Icon, keys, run }) => (
                        <Command.Item key={id} value={id} className={ITEM} onSelect={choose(run)}>
                          <Icon />
                          <bdi className="me-auto truncate">{label}</bdi>
                          <span aria-hidden className="max-md:hidden">
                            {keys && <Keys keys={keys} />}
                          </span>
                        </Command.Item>
                      ))}
                  </Group>
                ))}
                {text.trim() && (
                  <Group heading="Cards">
                    {hits.map((hit) => (
                      <Command.Item
                        key={hit.id}
                        value={hit.id}
                        disabled={behind}
                        className={ITEM}
                        onSelect={choose(() => go(cardPath(hit)))}
                      >
                        <Hit
                          hit={hit}
                          board={boards.length > 1 ? boards.find(({ slug }) => slug === hit.board)?.name : undefined}
                        />
                      </Command.Item>
                    ))}
                    <Command.Item value={SEARCH_ALL} className={ITEM} onSelect={choose(() => go(searchPath(text)))}>
                      <Search /> Open the search page
                    </Command.Item>
                  </Group>
                )}
              </Command.List>
              <p role="status" className="border-t px-4 py-2 text-muted text-xs empty:hidden">
                {error?.message ??
                  (text.trim() && hits.length === 0 ? (behind ? "Searching…" : "No card matches.") : "")}
              </p>
            </Command>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

function Group({ heading, children }: { heading: string; children: ReactNode }): ReactNode {
  return (
    <Command.Group heading={<div className="px-2.5 pt-2 pb-1 font-medium text-muted text-xs">{heading}</div>}>
      {children}
    </Command.Group>
  );
}
