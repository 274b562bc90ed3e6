import type { App } from "@/lib/api/operations";
import { ConversationClock } from "@/lib/automation/conversations";
import { ClockLoop } from "./clock-loop";

/** Returns a function that stops it. */
export function startConversations(app: App): () => Promise<void> {
  const clock = new ConversationClock(app);
  const loop = new ClockLoop(app, "conversations");
  const running = loop.run(() => clock.tick());
  return async () => {
    loop.stop();
    await running;
    await clock.stop();
  };
}
