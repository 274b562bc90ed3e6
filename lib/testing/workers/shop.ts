import { text } from "node:stream/consumers";
import { createFleet } from "./fleet";
import { createRepository } from "./repository";

/** A script that does one thing in each of a card's turns, and keeps what it was told in turn N as $SHARED/told-N. */
export function inTurns(...turns: string[]) {
  const cases = turns.map((script, at) => `${at + 1 === turns.length ? "*" : at + 1}) ${script}\n;;`);
  const counter = '"$SHARED/turns-$MUSTER_CARD"';
  return `echo >> ${counter}; turn=$(($(wc -l < ${counter}))); cat > "$SHARED/told-$turn"\ncase $turn in\n${cases.join("\n")}\nesac`;
}

/** A running fleet, a real repository and a reviewer. Each card gets a lane of its own, which runs one script. */
export async function createShop(files?: Record<string, string>, fleet = createFleet()) {
  const repo = createRepository(files);
  const reviewer = await fleet.person("rev", "reviewer");
  await fleet.owner.call("boards.update", { board: "default", policy: { backoff_seconds: 0 } });
  let lanes = 0;

  const settled = (id: string) =>
    fleet.until(async () => {
      const shown = await fleet.show(id);
      const isOver = ["review", "done", "blocked"].includes(shown.task.status);
      return isOver && shown.runs.every((run) => run.ended_at !== null && !run.stopping) ? shown : null;
    });

  async function start(script: string, more = {}) {
    const assignee = `maker-${++lanes}`;
    await fleet.lane(assignee, `set -e\n${script}`, { finish_on_exit: true });
    return (await fleet.card({ assignee, ...repo.worktree, ...more })).id;
  }

  return {
    ...fleet,
    ...{ repo, reviewer, start, settled },
    /** Runs a card until it is in review, done or blocked. */
    async work(script: string, more = {}) {
      const shown = await settled(await start(script, more));
      return { ...shown, id: shown.task.id, changes: shown.handoffs.at(-1)?.changes };
    },
    land: async (id: string) =>
      reviewer.call("cards.approve", {
        id,
        hash: (await fleet.show(id)).handoffs.findLast(({ accepted }) => accepted)?.hash,
        merge: true,
      }),
    diffOf: async ({ diff_id }: { diff_id: number }) =>
      text((await fleet.owner.download("attachments.download", { attachment_id: diff_id })).content),
  };
}
