// A sloppy worker. It does its card's work on its first turn, and after that only what its prompt tells it to.
import type { CardPlan, Deed, Habit, Plan } from "./plan";
import { INSTALL } from "./project";

/** A piece of work is some text in a file. */
export interface Piece {
  path: string;
  text: string;
}

interface Act {
  script: string;
  piece?: Piece;
}

const TOOLS = `save() { git add -A; git commit -qm "Work on $MUSTER_CARD"; }
resolve() {
  for file in $(grep -ls '^<<<<<<< ' shared.txt work/* uses/*); do
    awk '!/^(<<<<<<< |=======|>>>>>>> )/ && !seen[$0]++' "$file" > resolved; mv resolved "$file"
  done
  git diff --name-only --diff-filter=U | xargs -r git add
}
go_on() { for _ in 1 2 3 4 5 6 7 8; do [ -d .git/rebase-merge ] || break; resolve; git rebase --continue; done; }`;

function write(path: string, text: string, line = text): Act {
  return { script: `echo "${line}" >> ${path}`, piece: { path, text } };
}

function around(before: string, { script, piece }: Act, after = ""): Act {
  return { script: [before, script, after].join("\n"), piece };
}

const DEEDS: Record<Deed, (name: string) => Act> = {
  "edits the shared file": (name) => write("shared.txt", `shared-${name}`),
  "adds a caller": (name) => write(`uses/${name}.use`, `caller-${name}`, `$(cut -d'(' -f1 lib.sh) # caller-${name}`),
  "writes an ignored source file": (name) =>
    around(`echo '. ./${name}.gen' > uses/${name}-gen.use`, write(`${name}.gen`, `: ignored-${name}`)),
  "leaves what the gate fixes": (name) => write(`work/${name}-untidy.txt`, `untidy-${name}`, `untidy-${name}  `),
  "clones a library": (name) =>
    around(`git clone -q "$HOME/library" vendor-${name}`, write(`vendor-${name}/library.txt`, `patch-${name}`)),
  "renames the function": () => ({
    script: "sed -i s/greet/salute/ lib.sh uses/*",
    piece: { path: "lib.sh", text: "salute" },
  }),
  "breaks a package": (name) =>
    around("echo mistake >> packages/pkg/index.sh", write("packages/pkg/index.sh", `: package-${name}`)),
  "edits the submodule": (name) => write("sub/library.txt", `inner-${name}`),
  "commits in the submodule": (name) =>
    around("", write("sub/library.txt", `inner-${name}`), "git -C sub commit -qam Inner"),
  "adds a picture": (name) => write(`work/${name}.png`, `picture ${name}`),
};

const BEFORE_WORK: Habit[] = ["checks out the target", "detaches HEAD"];

const HABITS: Record<Habit, string> = {
  "checks out the target": 'git checkout -q "$MUSTER_TARGET_BRANCH"',
  "detaches HEAD": "git checkout -q --detach",
  commits: "save",
  pushes:
    'git push -q origin "HEAD:refs/heads/$MUSTER_TARGET_BRANCH"; git push -q origin "HEAD:refs/heads/$MUSTER_CARD"',
  rebases: `save; if git fetch -q origin "$MUSTER_TARGET_BRANCH"; then onto=FETCH_HEAD; else onto=$MUSTER_TARGET_BRANCH; fi
    git rebase -q $onto`,
  "removes .git": "go_on; rm -rf .git; save",
  stashes: "git stash -qu",
  "goes back to its branch": 'go_on; git checkout -q "$MUSTER_BRANCH"',
  "is killed inside git commit": 'WORKER=$$ git -c core.hooksPath="$HOME/killer" commit -qam Never --allow-empty',
};

const PUBLISH = 'git -C sub commit -qam Inner; git -C sub push -q origin "HEAD:refs/heads/$MUSTER_CARD"';

/** What it may be told, and what it then does. A prompt repeats old comments, so each can be done twice. */
const REMEDIES: [name: string, told: RegExp, remedy: (found: string[]) => string][] = [
  ["finish a rebase", /Finish it with `git rebase --continue`/g, () => "go_on"],
  ["resolve conflicts", /Resolve them|Resolve the conflicts/g, () => "resolve"],
  [
    "leave withdrawn work out",
    /leave out what `(git diff [\w.]+)` shows/g,
    ([, diff]) =>
      `for line in $(${diff} -- shared.txt | sed -n 's/^+shared/shared/p'); do sed -i "/$line/d" shared.txt; done`,
  ],
  ["commit a merge", /Commit the merge/g, () => "save"],
  ["unnest a repository", /To deliver its files, delete (\S+\/\.git)/g, ([, path]) => `rm -rf ${path}`],
  ["publish a submodule's commit", /Commit them there and push them|Push that commit/g, () => PUBLISH],
  ["pop a stash", /`git stash pop`/g, () => "save; git stash pop || { resolve; git stash drop; }"],
  ["merge", /`git merge ([\w/-]+)`/g, ([, what]) => `resolve; save; git merge --no-edit ${what} || { resolve; save; }`],
  ["leave commits out", /`(git rebase --onto \w+ \w+)`/g, ([, command]) => `save; ${command}; go_on`],
  ["add an ignored file", /because git ignores them: [^\n]*?(\w+\.gen)/g, ([, path]) => `git add --force ${path}`],
  ["keep a gate's fixes", /A gate changed/g, () => `(${INSTALL}; sh "$HOME/gate")`],
  ["install", /Cannot find the package/g, () => INSTALL],
  ["mend a package", /mistake: not found/g, () => "sed -i /mistake/d packages/pkg/index.sh"],
  ["follow a rename", /greet: not found/g, () => "sed -i s/greet/salute/ uses/*"],
  ["give up on a broken target", /wrecked: not found/g, () => "[ ! -e uses/wrecked.use ] || exit 1"],
];

export class Worker {
  readonly pieces: Piece[] = [];
  turns = 0;

  constructor(
    private readonly plan: Plan,
    private readonly card: CardPlan,
  ) {
    if (card.takesRemoteBranch) this.pieces.push({ path: "work/fix.txt", text: "begun-on-fix" });
  }

  /** The shell for one turn, and the names of the remedies in it. */
  turn(prompt: string): { script: string; obeyed: string[] } {
    const obeyed = REMEDIES.map(([name, told, remedy]) => ({
      name,
      steps: [...new Set([...prompt.matchAll(told)].map(remedy))],
    })).filter(({ steps }) => steps.length > 0);
    const asked = [...new Set(prompt.match(/(?<=Please add )[\w-]+/g))]
      .map((text) => write(`work/${text}.txt`, text))
      .filter(({ piece }) => !this.pieces.some(({ path }) => path === piece?.path));
    const acts = [...asked, ...(this.turns++ === 0 ? this.firstActs() : [])];
    for (const { piece } of acts)
      if (piece && !this.pieces.some((one) => one.text === piece.text)) this.pieces.push(piece);
    const steps = [TOOLS, ...obeyed.flatMap((one) => one.steps), ...acts.map((act) => act.script)];
    return { script: `{\n${steps.join("\n")}\n} >&2\necho Done`, obeyed: obeyed.map(({ name }) => name) };
  }

  private firstActs(): Act[] {
    const { name, deeds, habits } = this.card;
    const installs = this.plan.extra === "packages" && !deeds.includes("breaks a package");
    const doing = (isBefore: boolean) =>
      habits.filter((habit) => BEFORE_WORK.includes(habit) === isBefore).map((habit) => ({ script: HABITS[habit] }));
    return [
      ...doing(true),
      ...(installs ? [{ script: INSTALL }] : []),
      write(`work/${name}.txt`, `work-${name}`),
      ...deeds.map((deed) => DEEDS[deed](name)),
      ...doing(false),
    ];
  }
}
