import type { Command } from "@commander-js/extra-typings";
import { Refusal } from "@/lib/model/errors";
import { plural } from "@/lib/model/format";
import type { FleetView } from "@/lib/model/views/fleet";
import { follow } from "../../follow";
import { atLeast, seconds, usageError } from "../../options";
import { guardedVerb } from "../../program";
import type { Session } from "../../session";

type ScopeOptions = { lane?: string; all?: true };
type Scope = ScopeOptions & { board?: string };

export function pauseVerbs(program: Command, session: Session): void {
  withScope(guardedVerb(program, "pause", "Start nothing new in a --lane, on a --board, or at --all"))
    .option("--reason <text>", "shown on the cards that wait")
    .option("--now", "also stop the workers; their cards are queued again, at no cost")
    .action(async ({ reason, now, ...options }) => {
      const scope = scopeOf(session, options);
      await session.report(
        await session.write("fleet.pause", { ...scope, reason, now }),
        () => `Paused ${nameOf(scope)}`,
      );
    });

  withScope(guardedVerb(program, "resume", "Lift the pause of a --lane, of a --board, or of --all")).action(
    async (options) => {
      const scope = scopeOf(session, options);
      await session.report(await session.write("fleet.resume", scope), () => `Resumed ${nameOf(scope)}`);
    },
  );

  withScope(
    guardedVerb(program, "drain", "Pause a --lane, a --board or --all, and wait until the runs under way have ended"),
  )
    .option("--reason <text>", "shown on the cards that wait")
    .option("--timeout <duration>", "give up waiting after this long; the pause stays", seconds)
    .action(async ({ reason, timeout, ...options }) => {
      const scope = scopeOf(session, options);
      let fleet = await session.write("fleet.pause", { ...scope, reason });
      let running = await runningIn(session, fleet, scope);
      if (running > 0) {
        const dead = fleet.dispatcher.alive ? "" : " No dispatcher is running.";
        session.print.note(`Waiting for ${plural(running, "run")}.${dead}`);
      }
      const drained = await follow(session, { intervalSeconds: 1, timeoutSeconds: timeout }, async () => {
        fleet = await session.call("fleet.status", {});
        running = await runningIn(session, fleet, scope);
        return running === 0;
      });
      if (!drained) {
        throw new Refusal("conflict", `Paused ${nameOf(scope)}, but left ${plural(running, "run")} under way.`);
      }
      await session.report(fleet, () => `Drained ${nameOf(scope)}. It stays paused until \`muster resume\`.`);
    });

  guardedVerb(program, "slots", "Show or set how many workers may run at once on the server")
    .argument("[count]", "the new limit", atLeast(1))
    .action(async (count) => {
      const { slots } = await (count
        ? session.write("fleet.update", { slots: count })
        : session.call("fleet.status", {}));
      await session.report(slots, () => `Slots: ${slots.used} of ${slots.total} in use`);
    });
}

function withScope(command: Command): Command<[], ScopeOptions> {
  return command.option("--lane <name>", "one lane, on every board").option("--all", "everything");
}

/** The board counts only as a flag: the one that happens to be current is never paused by default. */
function scopeOf(session: Session, { lane, all }: ScopeOptions): Scope {
  const { board } = session.options;
  if ([lane, board, all].filter(Boolean).length !== 1)
    throw usageError("Give one of --lane NAME, --board SLUG or --all.");
  return { lane: lane?.trim().toLowerCase(), board: board && session.board, all };
}

function nameOf({ lane, board }: Scope): string {
  if (lane) return `the lane "${lane}"`;
  return board ? `the board "${board}"` : "everything";
}

async function runningIn(session: Session, fleet: FleetView, { lane, board }: Scope): Promise<number> {
  if (lane) return fleet.lanes.find(({ name }) => name === lane)?.running ?? 0;
  // A board's slots leave out outside claimers, and its running cards leave out workers that are still being stopped.
  const cards = new Map((await session.call("boards.list", {})).map(({ slug, counts }) => [slug, counts.running]));
  return fleet.boards
    .filter(({ slug }) => slug === (board ?? slug))
    .reduce((sum, { slug, running }) => sum + Math.max(running, cards.get(slug) ?? 0), 0);
}
