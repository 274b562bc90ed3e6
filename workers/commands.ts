import type { App } from "@/lib/api/operations";
import { answerCommand, pendingCommands } from "@/lib/automation/conversations";
import { runEmbedded } from "@/lib/cli";
import type { MakeTick } from "./worker-loop";

type Pending = Awaited<ReturnType<typeof pendingCommands>>[number];

const AT_ONCE = 8;

/** Runs the slash commands that are the CLI's verbs. One person's run in order, and hold up nobody else's. */
export const slashCommands: MakeTick = (app, { tasks }) => ({
  name: "slash commands",
  intervalSeconds: 10,
  gatherMs: 25,
  async run() {
    // The names are taken first, because a command that ends during the read may still be in its result.
    const busy = tasks.names();
    for (const command of await pendingCommands(app)) {
      const name = `a slash command of ${command.actor?.key ?? "a former member"}`;
      if (busy.has(name) || tasks.size >= AT_ONCE) continue;
      busy.add(name);
      tasks.start(name, (signal) => answer(app, command, signal));
    }
  },
});

async function answer(app: App, { id, line, board, actor }: Pending, signal: AbortSignal): Promise<void> {
  const text = actor
    ? await runEmbedded(app, { line, board, actor, key: `slash-command:${id}`, signal })
    : "It was not run, because its sender no longer has access.";
  // A command that was cut off stays pending, and the next start finishes it.
  if (text !== null) await answerCommand(app, id, text);
}
