import { conversationOf } from "@/lib/model/addresses";
import { inWriteTransaction } from "@/lib/platform/context";
import { type Sender, SendFailure, whyClosed, whyNotFrom } from "@/lib/platform/outbox";
import { postNotice } from "./notices";

export const conversationSender: Sender = {
  send: ({ app, actor, address, notice, url }) =>
    inWriteTransaction({ app, actor }, async (ctx) => {
      // A test notice reveals nothing about any board, so its board is not checked.
      const foreign = notice.kind === "test" ? null : await whyNotFrom(ctx, address, notice.boardSlug);
      const obstacle = foreign ?? (await whyClosed(ctx, address));
      if (obstacle) throw new SendFailure(obstacle, { permanent: true });
      const { id, wake } = conversationOf(address.rest);
      const text = [notice.text, url].filter(Boolean).join("\n");
      await postNotice(ctx, id, { title: notice.title, text, wake, key: notice.messageId });
      return undefined;
    }),
};
