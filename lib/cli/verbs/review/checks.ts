import type { Command } from "@commander-js/extra-typings";
import { checkFacts, formatChecks } from "../../evidence";
import { clausesFrom, withCheckOptions } from "../../input/checks";
import { atLeast, nullIfNone, repeated, usageError } from "../../options";
import { guardedVerb } from "../../program";
import type { Session } from "../../session";
import { facts } from "../../text";

export function checkVerbs(program: Command, session: Session): void {
  withCheckOptions(guardedVerb(program, "checks", "Show what a card must pass and how it fared, or change that"))
    .argument("[id]")
    .option("--remove-gate <gate>", "a gate's name or its shell line; repeatable", repeated)
    .option("--remove-criterion <number>", "counted from 1", atLeast(1))
    .action(async (id, options) => {
      const changes = {
        add_gates: options.gate,
        add_probes: options.probe,
        remove_gates: options.removeGate,
        gate_timeout: options.gateTimeout,
        consequence: options.consequence,
        completion_contract: nullIfNone(options.completionContract),
        goal: clausesFrom(options),
        add_criteria: options.criterion,
        remove_criterion: options.removeCriterion,
      };
      if (Object.values(changes).some((change) => change !== undefined)) {
        await session.write("cards.setChecks", { ...session.card(id), ...changes });
      }
      const { task, handoffs } = await session.call("cards.show", session.card(id));
      const latest = handoffs.at(-1);
      await session.report({ ...task, checks: latest?.checks ?? [] }, () => {
        const lines = [...facts(checkFacts(task)), ...formatChecks(task, latest)];
        return lines.length > 0 ? [`Card ${task.id}`, ...lines] : `${task.id} has no checks of its own.`;
      });
    });

  guardedVerb(
    program,
    "override",
    "As an admin, pass a hand-off that failed its checks or waits for them. The card then says so",
  )
    .argument("<id>")
    .argument("[reason...]", "kept with the card")
    .option("--reason <text>", "the same, as an option")
    .option("--hash <hash>", "the hand-off that you read, from `muster show`; refused if there is a newer one")
    .action(async (id, words, options) => {
      const reason = words.join(" ") || options.reason;
      if (!reason) throw usageError("Say why the checks do not apply.");
      const card = await session.write("cards.override", { ...session.card(id), hash: options.hash, reason });
      await session.report(card, () => `Overrode the checks of ${card.id} (${card.status})`);
    });
}
