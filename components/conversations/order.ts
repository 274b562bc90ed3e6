import type { MessageView } from "@/lib/model/views/conversations";

/** What was said during a turn is stored before that turn's reply, but reads better after it, next to its own. */
export function inTurnOrder(messages: MessageView[]): MessageView[] {
  let ordered: MessageView[] = [];
  for (const message of messages) {
    const repliedIn = message.kind === "agent" ? message.run_id : null;
    const later = ({ kind, waiting, run_id }: MessageView): boolean =>
      repliedIn !== null && kind === "person" && (waiting || (run_id ?? 0) > repliedIn);
    ordered = [...ordered.filter((one) => !later(one)), message, ...ordered.filter(later)];
  }
  return ordered;
}
