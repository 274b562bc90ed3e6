// The real product around one project, with the workers at its lanes and whatever is to strike its runners.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createFleet } from "@/lib/testing/workers/fleet";
import { createHosts } from "@/lib/testing/workers/remote";
import { type Call, takeCalls } from "./calls";
import { type Approval, Oracle } from "./oracle";
import type { CardPlan, Move, Plan, Upset } from "./plan";
import { createProject, INSTALL } from "./project";
import type { Story } from "./story";
import { Worker } from "./worker";

const GATES = ['exec sh "$HOME/gate"'];
const LANE = ['exec sh "$HOME/worker"', { finish_on_exit: true }] as const;

/** Wide enough for a card that meets all its mischief at once. */
const POLICY = { backoff_seconds: 0, failure_limit: 5, attempt_cap: 12, no_progress_limit: 6, max_review_rounds: 10 };

const DUE = { OR: [{ status: { in: ["ready", "running"] }, assignee: { not: null } }, { landing: "queued" }] };

export interface Card extends CardPlan {
  id: string;
  worker: Worker;
  /** An approval whose landing nobody has asked for yet. */
  approval?: Approval;
}

export type Stage = Awaited<ReturnType<typeof createStage>>;

/** `fail` gets what goes wrong while a worker, a gate or git is being answered. */
export async function createStage(plan: Plan, story: Story, fail: (error: unknown) => void) {
  const hosts = plan.secondHost ? await createHosts({ dispatches: false }) : null;
  const fleet = hosts ?? createFleet();
  const { owner, shared: home } = fleet;
  const project = createProject(plan, home);
  const calls = takeCalls(home, (call) => {
    try {
      (call.from === "worker" ? onTurn : onStep)(call);
    } catch (error) {
      call.answer("");
      fail(error);
    }
  });
  if (plan.cards.some(({ tripped }) => tripped)) setTrap();
  const oracle = new Oracle(plan, project);
  const cards: Card[] = [];
  const isWatched = plan.cards.some(({ upsets }) => Object.values(upsets).some((one) => typeof one?.at === "number"));
  const PATH = isWatched ? calls.watchedPath : process.env.PATH;

  const lab = await hosts?.addHost("lab");
  lab?.lane("far", ...LANE);
  const starters = {
    near: () => fleet.dispatch({ env: { ...fleet.env, PATH } }),
    far: async () => lab?.start({ PATH }),
  };
  const runners = { near: await starters.near(), far: await starters.far() };
  let restarting: Promise<unknown> = Promise.resolve();
  let armed: { upset: Upset; phase: string; card: Card; steps: number } | null = null;
  let trap: { phase: string; card: Card } | null = null;
  let isBroken = plan.startsBroken;
  /** Each kill of git excuses one hold or one failed landing. */
  let excuses = 0;

  await owner.call("boards.update", { board: "default", policy: { ...POLICY, slots: plan.isAtOnce ? null : 1 } });
  await fleet.lane("near", ...LANE);
  if (plan.isNamed) {
    const settings = { branch: "main", land: plan.method, gates: GATES, setup: plan.hasSetUp ? INSTALL : null };
    await owner.call("repos.add", { name: "shop", location: project.place, ...settings });
  }
  if (plan.secondHost === "a clone elsewhere") {
    await fleet.until(async () => fleet.app.database.read((db) => db.runner.findFirst({ where: { host: "lab" } })));
    await owner.call("repos.add", { name: "shop", location: project.clone, host: "lab" });
  }

  function setTrap() {
    const script = `git config filter.trip.clean 'exec "$HOME/trip" hand-off'
      git config filter.trip.smudge 'exec "$HOME/trip" landing "$HOME/place"'
      info=$(git rev-parse --git-path info); mkdir -p $info; echo 'work/?.txt filter=trip' > $info/attributes`;
    project.sh(project.place, script);
  }

  function move({ by, change }: { by: Move["by"]; change: Parameters<typeof project.commit>[1] }, when: string) {
    if (!oracle.excuse(by, () => project.commit(by, change))) return;
    story.count(`the target moves ${when}`);
    story.tell(`the ${by} ${change}`, when);
  }

  function disarm() {
    calls.arm(null);
    armed = null;
    if (!trap) return;
    const file = join(home, `trip-${trap.phase}`);
    if (!existsSync(file)) killed(`git is killed amid the files of a ${trap.phase}`, trap.card.name);
    rmSync(file, { force: true });
    trap = null;
  }

  function killed(what: string, about: string) {
    story.tell(what, about);
    story.count("kills");
    excuses++;
  }

  /** Each upset strikes once. Returns shell that sets the trap, for a worker whose own git must not spring it. */
  function arm(card: Card, phase: keyof Card["upsets"]) {
    disarm();
    const upset = card.upsets[phase];
    card.upsets = { ...card.upsets, [phase]: undefined };
    if (upset) armed = { upset, phase, card, steps: 0 };
    if (upset) calls.arm(upset.at === "gate" ? "gate" : "git");
    if (card.tripped !== phase) return "";
    card.tripped = undefined;
    trap = { phase, card };
    if (phase === "landing") writeFileSync(join(home, "trip-landing"), "");
    return `: > "$HOME/trip-${phase}"`;
  }

  function onTurn({ about: id, prompt: file, answer }: Call) {
    const card = cards.find((one) => one.id === id) as Card;
    const { name, worker, moves, deeds, habits } = card;
    const prompt = readFileSync(file, "utf8");
    const isFirst = worker.turns === 0;
    disarm();
    const { script, obeyed } = worker.turn(prompt);
    story.note(`${name}: turn ${worker.turns}${obeyed.length > 0 ? `, told to ${obeyed.join(", and to ")}` : ""}`);
    if (isFirst && moves.working) move(moves.working, "during a turn");
    for (const what of isFirst ? [...deeds, ...habits] : []) story.tell(`a worker ${what}`, name);
    if (isFirst && habits.includes("is killed inside git commit")) story.count("kills");
    if (isBroken && prompt.includes("wrecked: not found")) {
      isBroken = false;
      move({ by: plan.method === "push" ? "colleague" : "person", change: "mends the target" }, "during a turn");
    }
    const handsOff = !(isFirst && habits.includes("is killed inside git commit")) && !script.includes("exit 1");
    answer(`${script}\n${handsOff ? arm(card, "hand-off") : ""}`);
  }

  function onStep({ from, about, answer }: Call) {
    if (!armed || (from === "git" && ++armed.steps !== armed.upset.at)) return answer("");
    const { upset, phase, card } = armed;
    const { what, at } = upset;
    const where = at === "gate" ? `${card.name}, at the gate` : `${card.name}, at step ${at} (git ${about})`;
    disarm();
    if (typeof what === "object") {
      story.note(where);
      move(what, `during a ${phase}${at === "gate" ? "'s gate" : ""}`);
      return answer("");
    }
    if (what !== "the runner is stopped") {
      killed(`${what}, during a ${phase}`, where);
      return answer(`${what === "git is killed as it ends" ? '"$git" "$@"; ' : ""}kill -9 $$`);
    }
    story.tell(`${what} during a ${phase}`, where);
    story.count("kills");
    const host = card.isFar && phase !== "landing" ? "far" : "near";
    const restart = async () => {
      await runners[host]?.stop();
      runners[host] = await starters[host]();
    };
    restarting = restart().catch(fail);
    if (from === "git") answer("");
  }

  const isBusy = () =>
    fleet.app.database.read(
      async (db) => (await db.run.count({ where: { releasedAt: null } })) + (await db.card.count({ where: DUE })),
    );

  return {
    ...{ fleet, project, oracle, cards, move, arm },
    reviewer: await fleet.person("rev", "reviewer"),

    async addCards() {
      const where = plan.isNamed
        ? { repo: "shop" }
        : { workspace_kind: "worktree", workspace_path: project.place, gates: GATES };
      for (const drawn of plan.cards) {
        const parents = cards.filter(({ name }) => drawn.parents.includes(name)).map(({ id }) => id);
        const branch = drawn.takesRemoteBranch ? "fix" : undefined;
        const { id } = await fleet.card({ title: `Card ${drawn.name}`, parents, branch, ...where });
        cards.push({ ...drawn, id, review: [...drawn.review], worker: new Worker(plan, drawn) });
        oracle.allowBranch(branch ?? `wt/${id}`);
      }
    },

    /** Waits until only a person can take anything further. */
    async rest() {
      await fleet.until(async () => !(await isBusy()));
      await restarting;
      disarm();
    },

    takeExcuse: () => excuses-- > 0,
  };
}
