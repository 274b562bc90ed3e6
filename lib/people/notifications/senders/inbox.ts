import { openAttention } from "@/lib/cards/attention";
import { inWriteTransaction } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { recipientOn, type Sender, SendFailure } from "@/lib/platform/outbox";

export const inboxSender: Sender = {
  send: ({ app, actor, address: { rest: name }, notice }) =>
    inWriteTransaction({ app, actor }, async (ctx) => {
      const named = name ? await recipientOn(ctx, { name }, notice.boardSlug) : null;
      if (name && !named) throw new SendFailure(`${name} cannot see this board.`, { permanent: true });
      const boardSlug = notice.boardSlug ?? undefined;
      await openAttention(ctx, `notice:${notice.messageId}`, {
        kind: "notice",
        role: "admin",
        personId: named?.personId ?? notice.personId,
        title: notice.title,
        detail: notice.text,
        link: notice.link ?? undefined,
        boardSlug,
      });
      await appendEvent(ctx, { kind: "notice_delivered", boardSlug });
      return undefined;
    }),
};
