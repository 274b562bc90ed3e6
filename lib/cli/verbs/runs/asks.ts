import type { Command } from "@commander-js/extra-typings";
import { atLeast } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { oneLine } from "../../text";

export function askVerbs(program: Command, session: Session): void {
  verb(program, "asks", "Show the actions that a card's agent has asked permission for")
    .argument("[id]")
    .action(async (id) => {
      await session.report(await session.call("asks.list", session.card(id)), (asks) =>
        asks.length === 0
          ? "Its agent has asked for nothing."
          : asks.flatMap((ask) => [
              `${ask.id}  ${ask.state}  ${oneLine(ask.title)}`,
              ...ask.detail.split("\n").map((line) => `    ${line}`),
              ...(ask.state === "open" ? [`  muster allow ${ask.task_id} ${ask.id}, or deny`] : []),
            ]),
      );
    });

  for (const name of ["allow", "deny"]) {
    const allow = name === "allow";
    writeVerb(program, name, `${allow ? "Allow" : "Deny"} an action that an agent has asked permission for`)
      .argument("<id>")
      .argument("<request>", "as `muster asks` numbers it", atLeast(1))
      .action(async (id, ask_id) => {
        const ask = await session.write("asks.answer", { ...session.card(id), ask_id, allow });
        await session.report(ask, () => `${allow ? "Allowed" : "Denied"}: ${oneLine(ask.title)}`);
      });
  }
}
