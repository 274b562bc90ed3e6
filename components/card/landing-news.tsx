import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useSyncExternalStore } from "react";
import { toast } from "sonner";
import { useOperation } from "@/components/data/operations";
import { firstLine } from "@/lib/model/format";
import { branchName, describeHostWait, describeLanding } from "@/lib/model/landing-words";
import { cardPath } from "@/lib/model/paths";
import { isUnderWay } from "@/lib/model/repositories";
import type { CardView } from "@/lib/model/views/card";
import type { MergeView } from "@/lib/model/views/landing";

const BAD_NEWS_MS = 20_000;
const NONE: CardView[] = [];

// The cards whose landings were asked for in this tab. Their reviewer has moved on by the time that they end.
let followed = NONE;
const listeners = new Set<() => void>();

function setFollowed(cards: CardView[]): void {
  followed = cards;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function nameOf(card: CardView): string {
  return `“${firstLine(card.title, 60)}”`;
}

/** Says that the card's work is queued, and later how its landing ended. */
export function followLanding(card: CardView & { merge?: MergeView }): void {
  const landing = card.merge?.landing;
  const state = landing ? describeLanding(landing) : `is queued to land on ${branchName(card.target_branch)}`;
  const description = landing?.waits_for_host ? describeHostWait(landing.waits_for_host) : undefined;
  toast.info(`${nameOf(card)} ${state}`, { id: `queued ${card.id}`, description });
  setFollowed([...followed.filter(({ id }) => id !== card.id), card]);
}

export function LandingNews(): ReactNode {
  const cards = useSyncExternalStore(
    subscribe,
    () => followed,
    () => NONE,
  );
  return cards.map((card) => <Follower key={card.id} card={card} />);
}

function Follower({ card }: { card: CardView }): ReactNode {
  const router = useRouter();
  const query = useOperation("cards.landings", { id: card.id }, { gcTime: 0 });
  const landing = query.isFetchedAfterMount ? query.data?.[0] : undefined;
  useEffect(() => {
    if (!landing || isUnderWay(landing.status)) return;
    setFollowed(followed.filter((other) => other !== card));
    toast.dismiss(`queued ${card.id}`);
    const text = `${nameOf(card)} ${describeLanding(landing)}`;
    if (landing.status === "landed" || landing.status === "open") toast.success(text);
    else if (landing.status !== "cancelled") {
      toast.warning(text, {
        description: landing.status === "failed" ? firstLine(landing.detail ?? "") : "It went back to its maker.",
        duration: BAD_NEWS_MS,
        action: { label: "Open", onClick: () => router.push(cardPath(card)) },
      });
    }
  }, [card, landing, router]);
  return null;
}
