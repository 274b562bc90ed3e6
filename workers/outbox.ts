import type { App } from "@/lib/api/operations";
import { OutboxSender } from "@/lib/people/notifications";
import { ClockLoop } from "./clock-loop";

/** Sends what is in the outbox. Returns a function that stops it. */
export function startOutbox(app: App): () => Promise<void> {
  const loop = new ClockLoop(app, "outbox");
  const sender = new OutboxSender(app, loop.wake);
  const running = loop.run(() => sender.tick());
  return async () => {
    loop.stop();
    await running;
    await sender.stop();
  };
}
