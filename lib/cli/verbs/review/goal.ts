import type { CardView } from "@/lib/model/views/card";
import { formatGoal } from "../../evidence";
import { group, plain, several } from "../../plain";
import { verb } from "../../program";

export const goalVerbs = several([
  group("goal", "Read, steer or pause a card's goal", [
    (goal, session) =>
      verb(goal, "show", "Show the contract, its criteria and the turns used", { isDefault: true })
        .argument("[id]")
        .action(async (id) => session.report((await session.call("cards.show", session.card(id))).task, describeGoal)),
    plain("add <id> <criterion:add_criteria...>", "cards.setChecks", describeGoal, {
      summary: "Add a criterion",
      only: {},
      adjust: ({ add_criteria: words = [] }) => ({ add_criteria: [words.join(" ")] }),
    }),
    plain("remove|rm <id> <number:remove_criterion>", "cards.setChecks", describeGoal, {
      summary: "Remove a criterion",
      only: {},
    }),
    plain(
      "pause <id> [reason...]",
      "cards.pauseGoal",
      ({ id }) => `Paused ${id}. \`muster goal resume ${id}\` goes on.`,
    ),
    plain("resume <id>", "cards.unblock", (card) => `Resumed ${card.id} (${card.status})`, {
      summary: "Go on with a paused goal",
      only: {},
    }),
  ]),
  plain("take-over <id>", "cards.takeOver", (card) => [
    `Took over ${card.id} (${card.status})`,
    ...(card.workspace_path ? [`Workspace: ${card.workspace_path}`] : []),
  ]),
]);

function describeGoal(card: CardView): string[] {
  const lines = formatGoal(card);
  return lines.length > 0 ? lines : [`${card.id} has no goal.`];
}
