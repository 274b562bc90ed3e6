// Plays the people of one history: they start the cards, review them, and do what Muster asks of them.
import { text } from "node:stream/consumers";
import { type Plan, sceneOf } from "./plan";
import { type Card, createStage, type Stage } from "./stage";
import type { Story } from "./story";

const MOST_DECISIONS = 40;

type Shown = Awaited<ReturnType<Stage["fleet"]["show"]>>;

/** Rejects if the oracle objects, or if work that was done as told does not land. Abort `signal` to give it up. */
export async function playHistory(plan: Plan, story: Story, signal: AbortSignal): Promise<void> {
  for (const phrase of sceneOf(plan)) story.tell(phrase);
  story.count("histories");
  story.count("cards", plan.cards.length);
  let fail: (error: unknown) => void = () => {};
  const failure = new Promise<never>((_, reject) => {
    fail = reject;
  });
  signal.addEventListener("abort", () => fail(new Error("Nothing moves any more.")));
  const history = new History(plan, story, await Promise.race([createStage(plan, story, fail), failure]));
  try {
    await Promise.race([history.play(), failure]);
  } finally {
    await history.sumUp();
  }
}

class History {
  private readonly started = new Set<string>();
  /** The commit of each card that the reviewer last decided on. */
  private readonly seen = new Map<string, string>();
  private readonly failedLandings = new Set<number>();
  private hasSwitched = false;
  private isWithdrawn = false;

  constructor(
    private readonly plan: Plan,
    private readonly story: Story,
    private readonly stage: Stage,
  ) {}

  async play() {
    const { stage } = this;
    await stage.addCards();
    for (let decisions = 0; decisions < MOST_DECISIONS; decisions++) {
      await stage.rest();
      const shown = await Promise.all(stage.cards.map(({ id }) => stage.fleet.show(id)));
      if (!(await this.decide(shown))) return this.requireLanded(shown);
    }
    throw new Error(`The work has not landed after ${MOST_DECISIONS} decisions.`);
  }

  /** Counts what Muster did, and adds each card's last words to the story. */
  async sumUp() {
    const { stage, story } = this;
    story.count("landings", stage.oracle.landed.length);
    for (const { id, name } of stage.cards) {
      const { task, handoffs, runs } = await stage.fleet.show(id);
      const landings = await stage.fleet.owner.call("cards.landings", { id });
      const failed = [...handoffs, ...landings]
        .flatMap(({ checks }) => checks)
        .filter(({ passed }) => passed === false);
      story.count("hand-offs", handoffs.length);
      story.count("red gates", failed.filter(({ gate }) => gate).length);
      story.count("conflicts", landings.filter(({ status }) => status === "conflict").length);
      story.note(`${name} (${id}) ends in ${task.status}, landing: ${task.landing}`);
      const words = [
        ...failed.map(({ detail, gate }) => gate?.output ?? detail),
        ...runs.map(({ error }) => error),
        ...landings.map(({ detail }) => detail),
      ];
      for (const said of new Set(words)) if (said) story.note(`  Muster said: ${said.trim().replace(/\s+/g, " ")}`);
    }
  }

  /** Takes the next step that is a person's. False if there is none. */
  private async decide(shown: Shown[]): Promise<boolean> {
    const { plan, stage } = this;
    const all = stage.cards.map((card, at) => ({ card, shown: shown[at], task: shown[at].task }));
    stage.oracle.check();
    for (const one of all) await this.clearTheWay(one.card, one.shown);
    if (all.some(({ task }) => task.status === "blocked")) return true;

    const isDone = (name: string) => all.some(({ card, task }) => card.name === name && task.status === "done");
    const isFree = ({ parents }: Card) => this.isWithdrawn || parents.every(isDone);
    const some = <Item>(items: Item[]) => (plan.isAtOnce ? items : items.slice(0, 1));
    const waiting = all.filter(({ card }) => !this.started.has(card.id) && isFree(card));
    for (const { card } of some(waiting)) await this.start(card);
    if (waiting.length > 0) return true;
    this.switchBranch();

    const withdrawn = all.find(({ card }) => card.fate === "is withdrawn");
    if (withdrawn?.task.status === "done") return this.withdraw(withdrawn.card);
    const reviewed = all.filter(({ card, task }) => task.status === "review" && isFree(card));
    const unlanded = all.filter(({ task }) => task.status === "done" && task.landing !== "landed");
    const outdated = reviewed.some((one) => this.holdsOutdatedWork(one.shown, shown));
    if (unlanded[0] && (reviewed.length === 0 || outdated || (!plan.landsChildFirst && this.haveAllStarted())))
      return this.landLater((plan.landsChildFirst && !outdated ? unlanded.at(-1) : unlanded[0]).card, unlanded[0].card);
    for (const one of some(reviewed)) await this.review(one.card, one.shown);
    return reviewed.length > 0;
  }

  private haveAllStarted() {
    return this.started.size === this.stage.cards.length;
  }

  private holdsOutdatedWork({ handoffs }: Shown, all: Shown[]) {
    const commits = all.map((one) => one.handoffs.at(-1)?.changes?.commit);
    return handoffs.at(-1)?.changes?.carries?.some(({ commit }) => !commits.includes(commit));
  }

  private async start(card: Card) {
    this.started.add(card.id);
    this.story.note(`${card.name}: starts${card.isFar ? " on the second host" : ""}`);
    this.stage.arm(card, "start");
    await this.stage.fleet.owner.call("cards.assign", { id: card.id, assignee: card.isFar ? "far" : "near" });
  }

  /** Only a kill or the person's own edit excuses a hold or a failed landing. */
  private async clearTheWay(card: Card, { task, handoffs }: Shown) {
    const { fleet, oracle, project, takeExcuse } = this.stage;
    if (task.status === "blocked") {
      if (!takeExcuse()) throw new Error(`${card.name} is held, though its worker did as told: ${task.hold?.reason}`);
      oracle.requireKept(
        card.name,
        card.worker.pieces,
        await this.diffOf(handoffs.at(-1)?.changes),
        task.workspace_path,
      );
      this.story.tell("the person unblocks a card after a kill", card.name);
      await fleet.owner.call("cards.unblock", { id: card.id });
    }
    if (task.landing !== "failed") return;
    const [{ id, detail }] = await fleet.owner.call("cards.landings", { id: card.id });
    if (this.failedLandings.has(id)) return;
    this.failedLandings.add(id);
    if (this.plan.person.isInTheWay && /in the way: shared\.txt\./.test(detail)) {
      this.story.tell("the person stashes an edit that is in a landing's way", card.name);
      oracle.excuse("person", () => project.sh(project.place, "git stash -q -- shared.txt"));
    } else if (takeExcuse()) this.story.tell("a landing fails after a kill, and is asked for again", card.name);
    else throw new Error(`The landing of ${card.name} failed: ${detail}`);
  }

  private switchBranch() {
    const { oracle, project } = this.stage;
    if (!this.plan.person.switches || this.hasSwitched) return;
    this.hasSwitched = true;
    this.story.tell("the person switches branch before the review");
    const other = this.plan.person.isOnExperiment ? "main" : "-c aside";
    oracle.excuse("person", () => project.sh(project.place, `git switch -q ${other} || git switch -qc aside`));
  }

  private async review(card: Card, { handoffs }: Shown) {
    const { plan, story, stage } = this;
    const { id, name } = card;
    const { changes, hash } = handoffs.at(-1);
    const diff = await this.diffOf(changes);
    stage.oracle.requireKept(name, card.worker.pieces, diff, null);
    // After a failed landing the reviewer looks at the same hand-off again, which is as it was.
    if (changes.since && ![changes.since.commit, changes.commit].includes(this.seen.get(id)))
      throw new Error(`The changes of ${name} are counted from a commit that its reviewer did not last see.`);
    const isDiverged = plan.method === "merge" && plan.hasRemote;
    if (!isDiverged && /^\+\+\+ b\/theirs\//m.test(diff))
      throw new Error(`The diff of ${name} shows the target's files.`);

    const step = card.review.shift();
    if (step) story.tell(`a card ${step}`, name);
    const reason = `Please add more-${name}-${card.review.length}`;
    if (step === "is reopened before review") return stage.fleet.owner.call("cards.reopenReview", { id, reason });
    this.seen.set(id, changes.commit);
    if (step) return stage.reviewer.call("cards.requestChanges", { id, hash, reason });

    if (card.moves.review) stage.move(card.moves.review, "during a review");
    card.moves = {};
    const merge = card.fate === "lands on approval";
    story.tell(merge ? "a card is approved to land" : "a card is approved without landing", name);
    if (merge) stage.arm(card, "landing");
    const approval = { card: name, parents: card.parents, commit: changes.commit, diff };
    if (merge) stage.oracle.approve(approval);
    try {
      await stage.reviewer.call("cards.approve", { id, hash, merge, wait: false });
      if (!merge) card.approval = approval;
    } catch (error) {
      if (!this.isForWithdrawnWork(error, name)) throw error;
      await stage.reviewer.call("cards.requestChanges", { id, hash, reason: "Do without the parent" });
    }
  }

  private isForWithdrawnWork({ message }: Error, name: string) {
    const isSo = this.isWithdrawn && /no longer accepted.* back to its maker/.test(message);
    if (isSo) this.story.tell("a landing is refused for a withdrawn parent's work", name);
    return isSo;
  }

  /** Lands a done card, or else the parent whose newer work it is told to land first. */
  private async landLater(card: Card, first: Card): Promise<true> {
    const { stage } = this;
    this.story.tell("a done card is landed", card.name);
    stage.oracle.approve(card.approval);
    stage.arm(card, "landing");
    try {
      await stage.fleet.owner.call("cards.land", { id: card.id, wait: false });
    } catch (error) {
      if (card !== first && /Land the newer work/.test(error.message)) return this.landLater(first, first);
      if (!this.isForWithdrawnWork(error, card.name)) throw error;
      await stage.reviewer.call("cards.reopen", { id: card.id, reason: "Do without the parent" });
    }
    return true;
  }

  private async withdraw({ id, name }: Card): Promise<true> {
    const { fleet, reviewer, cards, rest } = this.stage;
    this.story.tell("an approved parent is reopened, rejected and unlinked", name);
    await reviewer.call("cards.reopen", { id, reason: "Think again" });
    await rest();
    await reviewer.call("cards.reject", { id });
    await fleet.owner.call("cards.unlink", { id: cards[1].id, parent: id });
    this.isWithdrawn = true;
    return true;
  }

  private async requireLanded(shown: Shown[]) {
    const { cards, oracle } = this.stage;
    for (const [at, { name, fate, worker }] of cards.entries()) {
      const { task, handoffs } = shown[at];
      const isWanted = fate !== "is withdrawn";
      if (!isWanted) oracle.requireKept(name, worker.pieces, await this.diffOf(handoffs.at(-1)?.changes), null);
      if (isWanted && (task.status !== "done" || task.landing !== "landed")) throw new Error(`${name} has not landed.`);
      const wrong = worker.pieces.find((piece) => oracle.hasLanded(piece) !== isWanted);
      if (wrong) throw new Error(`The target ${isWanted ? "lacks" : "has the rejected"} "${wrong.text}" of ${name}.`);
    }
  }

  private async diffOf(changes: Shown["handoffs"][number]["changes"] | undefined): Promise<string> {
    if (!changes?.diff_id) return "";
    const { owner } = this.stage.fleet;
    return text((await owner.download("attachments.download", { attachment_id: changes.diff_id })).content);
  }
}
