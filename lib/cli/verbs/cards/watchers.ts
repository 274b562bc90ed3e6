import type { Command } from "@commander-js/extra-typings";
import { writeVerb } from "../../program";
import type { Session } from "../../session";

export function watcherVerbs(program: Command, session: Session): void {
  writeVerb(program, "follow", "Watch a card: its end is put in your inbox")
    .argument("<id>")
    .argument("[person]", "yourself unless given")
    .option("--stop", "stop watching, and clear its notice")
    .action(async (id, person, { stop }) => {
      const result = await session.write("cards.watch", { ...session.card(id), person, watching: !stop });
      await session.report(result, ({ watchers }) => `Watching ${id}: ${watchers.join(", ") || "nobody"}`);
    });
}
