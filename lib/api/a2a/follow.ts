import { STREAM_PING_MS } from "@/lib/model/time";
import type { InboundView } from "@/lib/model/views/inbound";
import type { Session } from "./session";

/** Commits that come closer together than this cost one look. */
const COALESCE_MS = 20;

export function isUnderWay({ state }: InboundView): boolean {
  return state === "submitted" || state === "working";
}

/** Yields each change of a card, until it ends or asks something, the time is up, or the watch is closed. */
export async function* follow(session: Session, from: InboundView, limitMs = Infinity): AsyncGenerator<InboundView> {
  const { client, clock } = session;
  const deadline = clock.now().getTime() + limitMs;
  const watch = session.watch();
  try {
    for (let last = from; isUnderWay(last) && watch.isOpen(); ) {
      const view = await client.call("inbound.show", { id: from.id });
      if (view.state !== last.state || view.words !== last.words) yield view;
      last = view;
      const leftMs = deadline - clock.now().getTime();
      if (!isUnderWay(view) || leftMs <= 0) return;
      await new Promise<void>((resolve) => clock.after(COALESCE_MS, resolve));
      await watch.wait(Math.min(leftMs, STREAM_PING_MS));
    }
  } finally {
    watch.close();
  }
}
