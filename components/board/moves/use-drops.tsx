import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { usePerform } from "@/components/data/operations";
import { useData } from "@/components/data/provider";
import { STATUS_LOOKS } from "@/components/ui/status";
import type { Input } from "@/lib/api/operations/types";
import { isRefusal, messageOf } from "@/lib/model/errors";
import type { CardFace } from "@/lib/model/views/card";
import { awaitAllowed } from "./allowed";
import { CardMoveDialog } from "./card-move-dialog";
import { type Plan, planDrop, type Target } from "./plan";
import { asksFirst, ReasonDialog } from "./reason-dialog";
import { showRefusedMove } from "./refused";
import type { MovesStore } from "./store";

/** By then the stream has long brought the truth, or the page says that it is out of date. */
const GUESS_MS = 10_000;

export type Change = Omit<Input<"cards.move">, "ids" | "from" | "board">;

export interface Drops {
  /** Resolves once the cards show where they were dropped, or the drop is refused. */
  drop(cards: CardFace[], target: Target): Promise<void>;
  /** Throws its refusal. */
  change(cards: CardFace[], change: Change, key?: string): Promise<void>;
  dialog: ReactNode;
}

export function useDrops(board: string, store: MovesStore): Drops {
  const { cache } = useData();
  const perform = usePerform();
  const [dialog, setDialog] = useState<ReactNode>(null);

  async function change(cards: CardFace[], input: Change, key?: string): Promise<void> {
    const from = Object.fromEntries(cards.map((card) => [card.id, card.status]));
    const faces = await perform("cards.move", { ...input, board, ids: Object.keys(from), from }, key);
    const known = cards.map((before) => ({ before, after: faces.find(({ id }) => id === before.id) ?? before }));
    setTimeout(store.guess(known), GUESS_MS);
    store.clearSelection();
    const astray = input.to && faces.find((face) => face.status !== input.to);
    if (astray) toast.info(`${astray.id} went to ${STATUS_LOOKS[astray.status].label}: ${whyAstray(astray)}`);
  }

  async function drop(cards: CardFace[], target: Target): Promise<void> {
    // If the server does not answer, the move itself reports that.
    const plan = planDrop(cards, target, await awaitAllowed(cache, cards).catch(() => undefined));
    if (plan.kind === "refused") showRefusedMove(board, plan.message, plan.cards);
    else if (plan.kind !== "stay") carryOut(plan, target);
  }

  function carryOut(plan: Extract<Plan, { kind: "plain" | "form" }>, target: Target): void {
    const cards = plan.kind === "form" ? [plan.card] : plan.cards;
    const takeBack = store.guess(cards.map((before) => ({ before, after: asDropped(before, target) })));
    const close = (): void => {
      setDialog(null);
      takeBack();
    };
    const send = (more: Change, key?: string): Promise<void> =>
      change(cards, { to: target.status, assignee: target.lane, ...more }, key);
    const refused = (error: unknown): void =>
      showRefusedMove(board, messageOf(error), isRefusal(error) ? error.details.cards : []);
    if (plan.kind === "form") setDialog(<CardMoveDialog face={plan.card} move={plan.move} onClose={close} />);
    else if (asksFirst(plan)) setDialog(<ReasonDialog plan={plan} send={send} onClose={close} />);
    else send({}).catch(refused).finally(takeBack);
  }

  return { drop, change, dialog };
}

function asDropped(card: CardFace, { status, lane = card.assignee }: Target): CardFace {
  if (status === card.status) return { ...card, assignee: lane };
  const { hold, run, wake_at, retry, breaker, ...kept } = card;
  return { ...kept, status, assignee: lane };
}

function whyAstray(face: CardFace): string {
  return face.waiting_on ? `it waits for “${face.waiting_on.first.title}”.` : "that is the queue that it had left.";
}
