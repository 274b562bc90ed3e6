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

/** Of several heartbeats in a row with nothing to report, only the last is shown. */
export function withoutQuietRepeats(messages: MessageView[]): MessageView[] {
  const isQuietTick = (index: number): boolean => messages[index]?.kind === "heartbeat" && messages[index].quiet;
  return messages.filter(({ kind, quiet }, index) => {
    const tick = kind === "agent" && quiet ? index - 1 : index;
    return !(isQuietTick(tick) && messages[tick + 1]?.quiet && isQuietTick(tick + 2));
  });
}
