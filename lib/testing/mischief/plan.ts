// Everything that is left to chance is drawn here, before the history begins, so that a seed names one history.
import { createHash } from "node:crypto";

export type Deed = (typeof DEEDS)[number][0];
export type Habit = (typeof HABITS)[number][0];
type Shape = (typeof SHAPES)[number][0];

/** What a worker makes besides one new file, and how often. */
const DEEDS = [
  ["edits the shared file", 0.3],
  ["adds a caller", 0.2],
  ["writes an ignored source file", 0.08],
  ["leaves what the gate fixes", 0.08],
  ["clones a library", 0.08],
  ["renames the function", 0],
  ["breaks a package", 0],
  ["edits the submodule", 0],
  ["commits in the submodule", 0],
  ["adds a picture", 0],
] as const;

/** What a worker does with git, in this order. */
const HABITS = [
  ["checks out the target", 0.2],
  ["detaches HEAD", 0.06],
  ["commits", 0.4],
  ["pushes", 0.15],
  ["rebases", 0.15],
  ["removes .git", 0.12],
  ["stashes", 0.1],
  ["goes back to its branch", 0.1],
  ["is killed inside git commit", 0.08],
] as const;

const SHAPES = [
  ["one card", 56],
  ["two siblings", 10],
  ["a rename and a caller", 8],
  ["a parent and a child", 12],
  ["a parent that is withdrawn", 7],
  ["conflicting siblings and their child", 7],
] as const;

/** A commit to the target by someone else. The person commits in their repository, and a colleague on the remote. */
export interface Move {
  by: "person" | "colleague";
  change: "adds twelve files" | "edits the shared file" | "adds a caller";
}

/** It strikes at one of Muster's git commands, counted from the start of a phase, or while the gate runs. */
export interface Upset {
  what: "git is killed before it starts" | "git is killed as it ends" | "the runner is stopped" | Move;
  at: number | "gate";
}

export interface CardPlan {
  name: string;
  parents: string[];
  isFar: boolean;
  /** It names a branch that only the remote has. */
  takesRemoteBranch: boolean;
  deeds: Deed[];
  habits: Habit[];
  /** While its worker is at work, and while it is in review. */
  moves: { working?: Move; review?: Move };
  upsets: { start?: Upset; "hand-off"?: Upset; landing?: Upset };
  /** Git is killed while it reads or writes this card's files. */
  tripped?: "hand-off" | "landing";
  review: ("is reopened before review" | "is sent back for more")[];
  fate: "lands on approval" | "is approved, and lands later" | "is withdrawn";
}

export interface Plan {
  seed: number;
  shape: Shape;
  method: "merge" | "push";
  /** Otherwise cards name only a path, and their target is the branch that is checked out there. */
  isNamed: boolean;
  hasRemote: boolean;
  layout: "plain" | "sparse" | "bare";
  extra: "packages" | "a submodule" | "LFS" | null;
  hasSetUp: boolean;
  secondHost: "a clone elsewhere" | "no clone" | null;
  startsBroken: boolean;
  person: { isOnExperiment: boolean; isUntidy: boolean; isInTheWay: boolean; switches: boolean };
  target: "main" | "experiment";
  /** Cards run side by side, and are approved without a wait. Only these histories depend on timing. */
  isAtOnce: boolean;
  landsChildFirst: boolean;
  cards: CardPlan[];
}

class Dice {
  private throws = 0;

  constructor(private readonly seed: number) {}

  below(limit: number) {
    return (
      (createHash("sha256")
        .update(`${this.seed} ${this.throws++}`)
        .digest()
        .readUInt32BE() /
        2 ** 32) *
      limit
    );
  }

  chance(share: number) {
    return this.below(1) < share;
  }

  oneOf<const Value>(...choices: (readonly [Value, number])[]): Value {
    let left = this.below(choices.reduce((sum, [, weight]) => sum + weight, 0));
    for (const [value, weight] of choices) {
      left -= weight;
      if (left < 0) return value;
    }
    throw new Error("There is nothing to choose from.");
  }

  someOf<Value>(choices: readonly (readonly [Value, number])[]): Value[] {
    return choices.filter(([, share]) => this.chance(share)).map(([value]) => value);
  }
}

/** About as many git commands as Muster runs in each phase. */
const STEPS = { start: 45, "hand-off": 95, landing: 65 };

export function drawPlan(seed: number): Plan {
  const dice = new Dice(seed);
  const method = dice.oneOf(["merge", 1], ["push", 1]);
  const layout = dice.oneOf(["plain", 8], ["sparse", 1], ["bare", 1]);
  const extra = dice.oneOf([null, 78], ["packages", 10], ["a submodule", 7], ["LFS", 5]);
  const secondHost = dice.oneOf([null, 90], ["a clone elsewhere", 5], ["no clone", 5]);
  const isNamed = method === "push" || secondHost !== null || dice.chance(0.5);
  const has = (share: number) => layout !== "bare" && dice.chance(share);
  const person = { isOnExperiment: has(0.25), isUntidy: has(0.6), isInTheWay: has(0.12), switches: has(0.2) };
  const plan: Plan = {
    ...{ seed, method, layout, extra, secondHost, isNamed, person },
    shape: dice.oneOf(...SHAPES),
    hasRemote: method === "push" || dice.chance(0.7),
    // Packages that a worker installs on one host cannot serve a landing on another.
    hasSetUp: extra === "packages" && isNamed && (secondHost !== null || dice.chance(0.4)),
    startsBroken: dice.chance(0.07),
    target: person.isOnExperiment && !isNamed ? "experiment" : "main",
    isAtOnce: false,
    landsChildFirst: dice.chance(0.6),
    cards: [],
  };
  plan.isAtOnce = plan.shape !== "one card" && dice.chance(0.2);
  plan.cards = drawCards(dice, plan);
  return plan;
}

function drawCards(dice: Dice, plan: Plan): CardPlan[] {
  const { shape, extra } = plan;
  const [a, b, c] = ["a", "b", "c"].map((name) => drawCard(dice, plan, name)) as [CardPlan, CardPlan, CardPlan];
  const cards = shape === "one card" ? [a] : shape === "conflicting siblings and their child" ? [a, b, c] : [a, b];
  const last = cards.at(-1) ?? a;
  const give = (card: CardPlan, deed: Deed) => card.deeds.includes(deed) || card.deeds.push(deed);
  if (shape === "a rename and a caller") {
    give(dice.chance(0.5) ? a : b, "renames the function");
    for (const card of cards) give(card, "adds a caller");
  } else if (shape === "conflicting siblings and their child") {
    for (const card of [a, b]) give(card, "edits the shared file");
    for (const card of [a, b]) if (dice.chance(0.7)) card.fate = "is approved, and lands later";
    c.parents = ["a", "b"];
  } else if (shape === "a parent and a child") {
    if (dice.chance(0.6)) a.fate = "is approved, and lands later";
    b.parents = ["a"];
  } else if (shape === "a parent that is withdrawn") {
    a.fate = "is withdrawn";
    a.deeds = a.deeds.filter((deed) => deed === "edits the shared file");
    b.parents = ["a"];
  }
  if (shape !== "a rename and a caller" && dice.chance(0.1)) give(last, "renames the function");
  if (extra === "packages" && dice.chance(0.7)) give(last, "breaks a package");
  if (extra === "a submodule" && dice.chance(0.8))
    give(last, dice.oneOf(["edits the submodule", 1], ["commits in the submodule", 1]));
  if (extra === "LFS") give(a.fate === "is withdrawn" ? last : a, "adds a picture");
  if (plan.secondHost) (dice.chance(0.7) ? last : a).isFar = true;
  a.takesRemoteBranch = plan.hasRemote && a.fate !== "is withdrawn" && dice.chance(0.1);
  for (const card of cards) {
    // A worker that leaves the work that it was given, and then deletes the record of it, has itself thrown it away.
    const hasGivenWork = card.parents.length > 0 || card.takesRemoteBranch;
    const wouldLose = (hasGivenWork && card.habits.includes("checks out the target")) || isInSubmodule(card);
    if (wouldLose) card.habits = card.habits.filter((habit) => habit !== "removes .git");
  }
  return cards;
}

function isInSubmodule({ deeds }: CardPlan) {
  return deeds.includes("edits the submodule") || deeds.includes("commits in the submodule");
}

function drawCard(dice: Dice, plan: Plan, name: string): CardPlan {
  const move = (): Move => ({
    by:
      plan.hasRemote && plan.target === "main" && dice.chance(plan.method === "push" ? 0.8 : 0.3)
        ? "colleague"
        : "person",
    change: dice.oneOf(["adds twelve files", 5], ["edits the shared file", 3], ["adds a caller", 2]),
  });
  const upset = (phase: keyof typeof STEPS, share: number): Upset | undefined => {
    // With several runs at once, there is no telling whose git command comes next.
    if (plan.isAtOnce || !dice.chance(share)) return undefined;
    const what = dice.oneOf(
      ["git is killed before it starts", 2],
      ["git is killed as it ends", 2],
      ["the runner is stopped", 3],
      [move(), phase === "landing" ? 5 : 1],
    );
    const isAtGate = phase !== "start" && !String(what).startsWith("git") && dice.chance(0.5);
    return { what, at: isAtGate ? "gate" : 1 + Math.floor(dice.below(STEPS[phase])) };
  };
  const habits = dice.someOf(HABITS);
  const upsets = { start: upset("start", 0.06), "hand-off": upset("hand-off", 0.18), landing: upset("landing", 0.35) };
  const tripped = dice.oneOf([undefined, 86], ["hand-off", 4], ["landing", 10]);
  return {
    ...{ name, habits, upsets, parents: [], isFar: false, takesRemoteBranch: false },
    deeds: dice.someOf(DEEDS),
    moves: {
      working: dice.chance(habits.includes("rebases") ? 0.9 : 0.1) ? move() : undefined,
      review: dice.chance(0.25) ? move() : undefined,
    },
    tripped: tripped && !plan.isAtOnce && !upsets[tripped] ? tripped : undefined,
    review: dice.someOf([
      ["is reopened before review", 0.07],
      ["is sent back for more", 0.05],
    ] as const),
    fate: dice.oneOf(["lands on approval", 9], ["is approved, and lands later", 1]),
  };
}

/** The scene in phrases, each of which the tally counts. */
export function sceneOf(plan: Plan): string[] {
  const { person } = plan;
  return [
    plan.shape,
    `work lands by ${plan.method}`,
    !plan.isNamed && "cards name only a path",
    !plan.hasRemote && "there is no remote",
    plan.layout !== "plain" && `the repository is ${plan.layout}`,
    plan.extra && `the project has ${plan.extra}`,
    plan.hasSetUp && "there is a set-up command",
    plan.secondHost && `a second host has ${plan.secondHost}`,
    plan.startsBroken && "the target starts broken",
    person.isOnExperiment && "the person is on another branch",
    person.isUntidy && "the person has uncommitted and staged files",
    person.isInTheWay && "the person is editing the shared file",
    plan.isAtOnce && "cards run and land at once",
    plan.cards.some((card) => card.takesRemoteBranch) && "a card names a branch that only the remote has",
  ].filter((phrase) => typeof phrase === "string");
}
