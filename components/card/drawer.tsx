"use client";

import { Maximize2, X } from "lucide-react";
import { usePathname } from "next/navigation";
import { Dialog } from "radix-ui";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useOperation } from "@/components/data/operations";
import { type CardAddress, cardIdIn, claimCardLinks } from "@/components/shared/card-link";
import { Button } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { isComposing } from "@/components/ui/form";
import { Pending } from "@/components/ui/pending";
import { cardPath } from "@/lib/model/paths";
import { CardBody } from "./card-detail";

/** Shows the card that the address names over the board, which stays mounted. */
export function CardDrawer({ board }: { board: string }): ReactNode {
  const id = cardIdIn(usePathname());
  useEffect(() => claimCardLinks(board), [board]);
  return id && <Drawer board={board} id={id} />;
}

function Drawer({ board, id }: CardAddress): ReactNode {
  const [opener] = useState(() => ({ id, element: document.activeElement }));
  const panel = useRef<HTMLDivElement>(null);
  const closing = useRef(false);
  const close = (): void => {
    // Going back takes a moment, and a second press would leave the board.
    if (!closing.current) history.back();
    closing.current = true;
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: the link that led to another card is gone with the last.
  useEffect(() => panel.current?.focus(), [id]);
  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-30 bg-black/25" onClick={close} />
        <Dialog.Content
          ref={panel}
          aria-describedby={undefined}
          className="fixed inset-y-0 end-0 z-30 flex w-full flex-col bg-canvas shadow-2xl outline-none md:w-[min(58rem,100vw-4rem)] md:border-s"
          onInteractOutside={(event) => event.preventDefault()}
          onEscapeKeyDown={(event) => isTyping(event) && event.preventDefault()}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            panel.current?.focus();
          }}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            returnFocus(opener.id, opener.element);
          }}
        >
          <div className="flex h-11 shrink-0 items-center gap-1 border-b ps-4 pe-2 md:ps-8">
            <Dialog.Title className="me-auto font-mono text-muted text-xs">
              <span className="sr-only">Card </span>
              {id}
            </Dialog.Title>
            {/* The router is at this address already, so only a real load gives the page. */}
            <a href={cardPath({ board, id })} aria-label="Open as a page" className={buttonClass("quiet")}>
              <Maximize2 />
            </a>
            <Button look="quiet" aria-label="Close the card" onClick={close}>
              <X />
            </Button>
          </div>
          <Loaded key={id} board={board} id={id} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Loaded({ board, id }: CardAddress): ReactNode {
  const query = useOperation("cards.show", { board, id });
  if (query.data) return <CardBody card={query.data} />;
  return (
    <div className="p-4 md:p-8">
      <Pending query={query} />
    </div>
  );
}

/** Escape then belongs to the field, and does not close the card over what it holds. */
function isTyping(event: KeyboardEvent): boolean {
  const { target } = event;
  const isField = target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement;
  if (isComposing(event) || (isField && target.value !== "")) return true;
  return target instanceof Element && target.closest("[data-editing]") !== null;
}

/** A card that moved while it was open is another element by now. */
function returnFocus(id: string, opener: Element | null): void {
  const kept = opener instanceof HTMLElement && opener.isConnected && opener !== document.body;
  const target = kept ? opener : document.querySelector<HTMLElement>(`[data-card-link="${CSS.escape(id)}"]`);
  target?.focus({ preventScroll: kept });
}
