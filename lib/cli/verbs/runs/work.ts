import type { Command } from "@commander-js/extra-typings";
import { runIdOption } from "../../options";
import { guardedVerb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { formatTime } from "../../text";

export function workVerbs(program: Command, session: Session): void {
  guardedVerb(program, "claim", "Claim a card. The claim lapses unless heartbeats renew it")
    .argument("<id>")
    .option("--ttl <duration>", "how long the claim lasts without a heartbeat; 15m unless given")
    .action(async (id, { ttl }) => {
      const claim = await session.write("cards.claim", { ...session.card(id), ttl, workspace: true });
      await session.report(claim, () => [
        `Claimed ${claim.id}`,
        `Workspace: ${claim.workspace_path}`,
        `Run: ${claim.run_id}, until ${formatTime(claim.lease_expires_at)} unless a heartbeat renews it`,
      ]);
    });

  writeVerb(program, "heartbeat", "Say that a run is alive, and renew its claim")
    .argument("[id]")
    .option("--note <text>", "what the worker is doing; the board shows it")
    .addOption(runIdOption())
    .action(async (id, { note }) => {
      const run = await session.write("cards.heartbeat", { ...session.guardedCard(id), note });
      await session.report(run, () => `Heartbeat recorded for ${run.task_id}`);
    });
}
