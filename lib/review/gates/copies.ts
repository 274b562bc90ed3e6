import { toGateSpec } from "@/lib/cards";
import type { GateSpec } from "@/lib/model/checks";
import { cardJson, conversationJson, repositoryJson } from "@/lib/model/json-columns";
import type { WriteContext } from "@/lib/platform/context";
import type { Gate } from "@/lib/platform/db";

/**
 * Whatever has a named gate follows its edits, and falls back on its own copy once the gate is removed. That copy is
 * renewed first, so that the removal brings no earlier command back. No gate in force changes, so it is no event.
 */
export async function renewCopies({ db }: WriteContext, gate: Gate): Promise<void> {
  const has = (copies: GateSpec[]): boolean => copies.some(({ name }) => name === gate.name);
  const renewed = (copies: GateSpec[]): GateSpec[] =>
    copies.map((copy) => (copy.name === gate.name ? toGateSpec(gate) : copy));
  // Cards that were given the same gates are renewed in one statement.
  for (const { gates } of await db.card.groupBy({ by: ["gates"] })) {
    const copies = cardJson.gates.read({ gates });
    const now = cardJson.gates.write(renewed(copies));
    if (has(copies) && now !== gates) await db.direct.update("Card", { gates }, { gates: now });
  }
  for (const { name, ...row } of await db.direct.all("Repository", {}, ["name", "gates"])) {
    const copies = repositoryJson.gates.read(row);
    if (has(copies))
      await db.direct.update("Repository", { name }, { gates: repositoryJson.gates.write(renewed(copies)) });
  }
  for (const { id, ...row } of await db.direct.all("Conversation", {}, ["id", "goal"])) {
    const goal = conversationJson.goal.read(row);
    if (!goal || !has(goal.gates)) continue;
    await db.direct.update(
      "Conversation",
      { id },
      { goal: conversationJson.goal.write({ ...goal, gates: renewed(goal.gates) }) },
    );
  }
}
