import { type Command, Option } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { DELIVERY_MODES } from "@/lib/model/addresses";
import type { SubscriptionView } from "@/lib/model/views/notifications";
import { usageError } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { table } from "../../text";

type Choice = { to?: string; platform?: string; chatId?: string; threadId?: string; allCards?: true; inbox?: true };

export function notifyVerbs(program: Command, session: Session): void {
  function subscription(id: string | undefined, options: Choice): Input<"subscriptions.remove"> {
    const { platform, chatId, threadId, allCards, inbox } = options;
    if ([id, allCards, inbox].filter(Boolean).length !== 1)
      throw usageError("Give one of a card's id, --all-cards and --inbox.");
    if (Boolean(options.to) === Boolean(platform)) throw usageError("Give either --to, or --platform with --chat-id.");
    const to = options.to ?? [platform, chatId, threadId].filter(Boolean).join(":");
    return { to, ...(id ? session.card(id) : inbox ? { inbox } : { board: session.board }) };
  }

  withChoice(writeVerb(program, "notify-subscribe", "Have word of a card, a board or your inbox sent somewhere"))
    .option("--user-id <id>", "kept as a label")
    .option("--user-id-alt <id>", "kept as a label")
    .option("--chat-type <type>", "kept as a label")
    .option("--notifier-profile <name>", "kept as a label")
    .addOption(
      new Option("--delivery-mode <mode>", "with wake, a notice to a conversation also starts a turn").choices(
        DELIVERY_MODES,
      ),
    )
    .argument("[id]")
    .action(async (id, options) => {
      const added = await session.write("subscriptions.add", {
        ...subscription(id, options),
        user_id: options.userId,
        user_id_alt: options.userIdAlt,
        chat_type: options.chatType,
        notifier_profile: options.notifierProfile,
        delivery_mode: options.deliveryMode,
      });
      await session.report(added, () => `Subscribed ${added.to} to ${subjectOf(added)}`);
    });

  withChoice(writeVerb(program, "notify-unsubscribe", "End a subscription"))
    .argument("[id]")
    .action(async (id, options) => {
      const input = subscription(id, options);
      await session.report(await session.write("subscriptions.remove", input), () => `Unsubscribed ${input.to}`);
    });

  verb(program, "notify-list", "List subscriptions")
    .argument("[id]")
    .action(async (id) => {
      const all: SubscriptionView[] = [];
      for (;;) {
        const page = await session.call("subscriptions.list", {
          id,
          board: session.namedBoard,
          before: all.at(-1)?.id,
        });
        if (page.length === 0) break;
        all.push(...page);
      }
      const rows = all.reverse().map((row) => [subjectOf(row), row.to, row.subscriber]);
      await session.report(all, () => table(["ABOUT", "TO", "BY"], rows, "No subscriptions."));
    });
}

function withChoice(command: Command): Command<[], Choice> {
  return command
    .option(
      "--to <address>",
      "inbox, conversation:ID, or a target such as webhook:NAME, slack:CHANNEL or telegram:CHAT",
    )
    .option("--platform <name>", "with --chat-id, another way to write the address")
    .option("--chat-id <id>", "the chat, the channel, or the target's name")
    .option("--thread-id <id>", "a thread in that chat")
    .option("--all-cards", "the whole board, in place of one card")
    .option("--inbox", "whatever reaches your inbox, in place of one card");
}

function subjectOf({ task_id, board, subscriber }: SubscriptionView): string {
  return task_id ?? (board ? `board ${board}` : `${subscriber}'s inbox`);
}
