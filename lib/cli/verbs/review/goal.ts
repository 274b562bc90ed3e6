import type { Command } from "@commander-js/extra-typings";
import type { CardView } from "@/lib/model/views/card";
import { formatGoal } from "../../evidence";
import { atLeast } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";

export function goalVerbs(program: Command, session: Session): void {
  const goal = verb(program, "goal", "Read, steer or pause a card's goal");
  const show = (card: CardView): Promise<void> =>
    session.report(card, () => (formatGoal(card).length > 0 ? formatGoal(card) : `${card.id} has no goal.`));

  verb(goal, "show", "Show the contract, its criteria and the turns used", { isDefault: true })
    .argument("[id]")
    .action(async (id) => show((await session.call("cards.show", session.card(id))).task));

  writeVerb(goal, "add", "Add a criterion")
    .argument("<id>")
    .argument("<criterion...>")
    .action(async (id, words) =>
      show(await session.write("cards.setChecks", { ...session.card(id), add_criteria: [words.join(" ")] })),
    );

  writeVerb(goal, "remove", "Remove a criterion")
    .alias("rm")
    .argument("<id>")
    .argument("<number>", "as `goal show` counts them", atLeast(1))
    .action(async (id, number) =>
      show(await session.write("cards.setChecks", { ...session.card(id), remove_criterion: number })),
    );

  writeVerb(goal, "pause", "Stop the worker and park the card. It counts as neither success nor failure")
    .argument("<id>")
    .argument("[reason...]")
    .action(async (id, words) => {
      const card = await session.write("cards.pauseGoal", {
        ...session.card(id),
        reason: words.join(" ") || undefined,
      });
      await session.report(card, () => `Paused ${card.id}. \`muster goal resume ${card.id}\` goes on.`);
    });

  writeVerb(goal, "resume", "Go on with a paused goal")
    .argument("<id>")
    .action(async (id) => {
      const card = await session.write("cards.unblock", session.card(id));
      await session.report(card, () => `Resumed ${card.id} (${card.status})`);
    });

  writeVerb(program, "take-over", "Stop the worker, at no cost to the card, and work on it yourself")
    .argument("<id>")
    .action(async (id) => {
      const card = await session.write("cards.takeOver", session.card(id));
      await session.report(card, () => [
        `Took over ${card.id} (${card.status})`,
        ...(card.workspace_path ? [`Workspace: ${card.workspace_path}`] : []),
      ]);
    });
}
