import { type Command, Option } from "@commander-js/extra-typings";
import { isRefusal } from "@/lib/model/errors";
import { BLOCK_KINDS, CLEARERS } from "@/lib/model/statuses";
import type { CardView } from "@/lib/model/views/card";
import { awaitChecks } from "../../await-checks";
import { WAKE_TIME_HELP, wakeTimeFrom } from "../../input/wake-time";
import { idsOption, noWaitOption, runIdOption } from "../../options";
import { guardedVerb } from "../../program";
import type { Session } from "../../session";
import { formatTime, oneLine } from "../../text";
import { formatHandoff } from "../review/handoff";

export function holdVerbs(program: Command, session: Session): void {
  withReason(guardedVerb(program, "block", "Hold a card until someone clears it"))
    .addOption(new Option("--kind <kind>", "what it waits for").choices(BLOCK_KINDS))
    .addOption(new Option("--clearer <who>", "who may release it").choices(CLEARERS))
    .addOption(noWaitOption())
    .addOption(runIdOption())
    .action(async (first, words, { kind, clearer, ...options }) => {
      const { ids, reason } = targets(session, first, words, options);
      const block = async (id: string): Promise<CardView> => {
        const card = await session.write("cards.block", { ...session.guardedCard(id), reason, kind, clearer });
        // Only a "review-required:" hand-off leaves the card running.
        return card.status === "running" ? awaitChecks(session, { ...card, handoff: "submitted" }, options) : card;
      };
      await session.eachCard(ids, block, (card) => formatBlocked(session, card));
    });

  withReason(guardedVerb(program, "schedule", "Park a card until a time, or until it is unblocked"))
    .option("--at <time>", WAKE_TIME_HELP)
    .option("--in <duration>", "how long to wait, such as 30m or 2d")
    .addOption(runIdOption())
    .action(async (first, words, options) => {
      const { ids, reason } = targets(session, first, words, options);
      const wake = {
        wake_at: options.at === undefined ? undefined : await wakeTimeFrom(options.at, session),
        wake_in: options.in,
      };
      await session.eachCard(
        ids,
        (id) => session.write("cards.schedule", { ...session.guardedCard(id), reason, ...wake }),
        (card) => `Scheduled ${card.id}${card.wake_at === null ? "" : ` for ${formatTime(card.wake_at)}`}`,
      );
    });

  guardedVerb(program, "unblock", "Release blocked or scheduled cards")
    .argument("<ids...>")
    .option("--reason <text>", "the answer, kept as a comment")
    .action((ids, { reason }) =>
      session.eachCard(
        ids,
        (id) => session.write("cards.unblock", { ...session.card(id), reason }),
        (card) => `Unblocked ${card.id} (${card.status})`,
      ),
    );

  withReason(guardedVerb(program, "promote", "Move a card from triage, todo or blocked into its queue"))
    .option("--force", "accepted; it skips no hold and no dependency")
    .option("--dry-run", "only find out whether it would be refused")
    .action(async (first, words, { force = false, dryRun = false, ...options }) => {
      const { ids, reason } = targets(session, first, words, options);
      const promote = async (id: string): Promise<Promotion> => {
        const attempt = {
          task_id: id,
          promoted: true,
          dry_run: dryRun,
          forced: force,
          reason: reason ?? null,
          error: null,
        };
        try {
          const card = await session.write("cards.promote", { ...session.card(id), reason, force, dry_run: dryRun });
          return { ...attempt, status: card.status };
        } catch (error) {
          if (!isRefusal(error)) throw error;
          session.fail(error);
          return { ...attempt, promoted: false, error: error.message, status: null };
        }
      };
      await session.eachCard(ids, promote, ({ promoted, task_id, status }) => {
        if (!promoted) return [];
        return dryRun ? `Would promote ${task_id}` : `Promoted ${task_id} -> ${status}`;
      });
    });
}

/** As in Hermes, a refused promotion has its place in the JSON too. */
interface Promotion {
  task_id: string;
  promoted: boolean;
  dry_run: boolean;
  forced: boolean;
  reason: string | null;
  error: string | null;
  status: string | null;
}

type ReasonOptions = { ids?: string[]; reason?: string };

function withReason(command: Command): Command<[string | undefined, string[]], ReasonOptions> {
  return command
    .argument("[id]")
    .argument("[reason...]", "kept as a comment")
    .option("--reason <text>", "the same, as an option")
    .addOption(idsOption());
}

function targets(
  session: Session,
  first: string | undefined,
  words: string[],
  { ids = [], reason }: ReasonOptions,
): { ids: string[]; reason?: string } {
  const { id, text } = session.cardAndText(first, words);
  return { ids: [id, ...ids], reason: [text, reason].filter(Boolean).join(" ") || undefined };
}

function formatBlocked(session: Session, card: CardView): string {
  const { id, status, hold } = card;
  if (hold)
    return `Blocked ${id}: ${oneLine(hold.reason)}${hold.needs_person ? " (only a person can release it)" : ""}`;
  if (status === "todo") return `${id} waits in todo for its parents`;
  return formatHandoff(session, { ...card, handoff: status === "running" ? "submitted" : "applied" });
}
