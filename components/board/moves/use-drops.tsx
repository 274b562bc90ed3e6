import { Fragment, type ReactNode, useRef, useState } from "react";
import { toast } from "sonner";
import { followCard } from "@/components/board/card-focus";
import { type PageInput, usePerform } from "@/components/data/operations";
import { useData } from "@/components/data/provider";
import { STATUS_LOOKS } from "@/components/ui/status";
import { isRefusal } from "@/lib/model/errors";
import type { CardFace } from "@/lib/model/views/card";
import { awaitAllowed, knownAllowed } from "./allowed";
import { CardMoveDialog } from "./card-move-dialog";
import { type Plan, planDrop, type Target } from "./plan";
import { asksFirst, ReasonDialog } from "./reason-dialog";
import { showFailedMove, showRefusedMove } from "./refused";
import { stagesOf } from "./seen";
import type { MovesStore } from "./store";

export type Change = Omit<PageInput<"cards.move">, "ids" | "from" | "board">;

export interface Drops {
  /** `lead` is the one that the focus follows. */
  drop(cards: CardFace[], target: Target, lead?: CardFace): Promise<void>;
  /** Throws its refusal. */
  change(cards: CardFace[], change: Change, key?: string): Promise<void>;
  /** Opens a dialog that stays, whatever becomes of the cards and of the selection. */
  ask(dialog: (close: () => void) => ReactNode, onClosed?: () => void): void;
  dialog: ReactNode;
}

export function useDrops(board: string, store: MovesStore): Drops {
  const { cache } = useData();
  const perform = usePerform();
  const [dialog, setDialog] = useState<ReactNode>(null);
  const open = useRef<{ count: number; onClosed?: () => void }>({ count: 0 });

  const ask: Drops["ask"] = (render, onClosed) => {
    open.current.onClosed?.();
    const count = open.current.count + 1;
    open.current = { count, onClosed };
    const close = (): void => {
      // A slow answer must not close the dialog that has been opened since.
      if (open.current.count !== count) return;
      open.current = { count };
      setDialog(null);
      onClosed?.();
    };
    setDialog(<Fragment key={count}>{render(close)}</Fragment>);
  };

  /** The stream may be cut, and the board must still come to show what made a move stale. */
  const reread = (): void => void cache.invalidateQueries({ queryKey: ["boards.snapshot"] });

  async function change(cards: CardFace[], input: Change, key?: string): Promise<void> {
    const faces = await perform("cards.move", { ...input, board, ids: cards.map(({ id }) => id) }, key).catch(
      (error: unknown) => {
        if (isRefusal(error) && error.details.changed) reread();
        throw error;
      },
    );
    store.confirm(cards.map((before) => ({ before, after: faces.find(({ id }) => id === before.id) ?? before })));
    store.deselect(cards);
    const astray = input.to && faces.find((face) => face.status !== input.to);
    if (astray) toast.info(`${astray.id} went to ${STATUS_LOOKS[astray.status].label}: ${whyAstray(astray)}`);
  }

  async function drop(cards: CardFace[], target: Target, lead = cards[0]): Promise<void> {
    if (lead) followCard(lead.id, store.columnOf(lead));
    const known = knownAllowed(cache, cards);
    let plan = planDrop(cards, target, known);
    // A move that asks nothing is sent at once, and the server judges it.
    if (!known && (plan.kind === "form" || (plan.kind === "plain" && asksFirst(plan)))) {
      const takeBack = showDropped(plan, target);
      plan = planDrop(cards, target, await awaitAllowed(cache, cards));
      takeBack();
    }
    if (plan.kind === "refused") showRefusedMove(board, plan.message, plan.cards);
    else if (plan.kind !== "stay") carryOut(plan, target);
  }

  function showDropped(plan: Feasible, target: Target): () => void {
    const cards = plan.kind === "form" ? [plan.card] : plan.cards;
    return store.guess(cards.map((before) => ({ before, after: asDropped(before, target) })));
  }

  function carryOut(plan: Feasible, target: Target): void {
    const takeBack = showDropped(plan, target);
    if (plan.kind === "form") {
      ask((close) => <CardMoveDialog face={plan.card} move={plan.move} onStale={reread} onClose={close} />, takeBack);
      return;
    }
    const seen = stagesOf(plan.cards, target.lane !== undefined);
    const send = (more: Change, key?: string): Promise<void> =>
      change(plan.cards, { to: target.status, assignee: target.lane, ...more }, key);
    if (asksFirst(plan)) ask((close) => <ReasonDialog {...{ plan, seen, send }} onClose={close} />, takeBack);
    else
      send({ seen })
        .catch((error: unknown) => showFailedMove(board, error))
        .finally(takeBack);
  }

  return { drop, change, ask, dialog };
}

type Feasible = Extract<Plan, { kind: "plain" | "form" }>;

function asDropped(card: CardFace, { status, lane = card.assignee }: Target): CardFace {
  if (status === card.status) return { ...card, assignee: lane };
  const { hold, run, wake_at, retry, breaker, ...kept } = card;
  return { ...kept, status, assignee: lane };
}

function whyAstray(face: CardFace): string {
  return face.waiting_on ? `it waits for “${face.waiting_on.first.title}”.` : "that is the queue that it had left.";
}
