// A small project in shell, its remote, and the people who commit to it. No line of a file occurs in it twice.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Move, Plan } from "./plan";

/** It fixes files as `lint --fix` does, and looks for a package in each folder upwards as Node does. */
export const GATE = `set -e
for file in $(grep -l ' $' work/*); do sed 's/ *$//' "$file" > fixed && mv fixed "$file"; done
if [ -d packages ]; then
  at=$PWD
  until [ -e "$at/node_modules/pkg" ]; do
    [ -n "$at" ] || { echo "Cannot find the package pkg"; exit 1; }
    at=\${at%/*}
  done
  . "$at/node_modules/pkg/index.sh"
fi
. ./lib.sh
for use in uses/*; do . "./$use"; done`;

export const INSTALL = "mkdir -p node_modules && ln -sfn ../packages/pkg node_modules/pkg";

const GIT_CONFIG = `[user]
name = Pat
email = pat@example.com
[init]
defaultBranch = main
templateDir =
[protocol "file"]
allow = always
[core]
logAllRefUpdates = true
editor = true
[gc]
auto = 0
[maintenance]
auto = false`;

/** As a forge protects a branch. Only workers have a run's id. */
const PROTECTION = `#!/bin/sh
case $1 in refs/heads/main | refs/heads/experiment) [ -z "$MUSTER_RUN_ID" ] ;; esac`;

const FILES = `mkdir work uses
echo Hello > README.md; echo first > shared.txt; echo first > work/first.txt
echo 'greet() { :; }' > lib.sh; echo 'greet # first' > uses/first.use
printf '*.gen\\nnode_modules/\\n.env\\n' > .gitignore`;

const EXTRAS = {
  packages: "mkdir -p packages/pkg; echo ': first' > packages/pkg/index.sh",
  "a submodule": `git clone -q --bare "$HOME/library" "$HOME/sub.git"; git submodule -q add "$HOME/sub.git" sub`,
  LFS: `git lfs install > /dev/null; git lfs track '*.png' > /dev/null; echo 'picture first' > work/first.png`,
};

const CHANGES: Record<Move["change"] | "mends the target", string> = {
  "adds twelve files": `for n in 1 2 3 4 5 6 7 8 9 10 11 12; do
    printf '100644 %s\\t%s\\n' "$blob" "theirs/$name-$n"; done | git update-index --add --index-info`,
  "edits the shared file": `{ git show "$old:shared.txt"; echo "$name"; } | put shared.txt`,
  "adds a caller": `echo "$(git show "$old:lib.sh" | cut -d'(' -f1) # $name" | put "uses/$name.use"`,
  "mends the target": `printf '0 %s\\tuses/wrecked.use\\n' "$blob" | git update-index --index-info`,
};

export type Project = ReturnType<typeof createProject>;

/** Everything lies in `home`, which is also every process's HOME. */
export function createProject(plan: Plan, home: string) {
  const [place, remote, clone] = ["place", "remote.git", "elsewhere"].map((name) => join(home, name)) as string[];
  const env = { PATH: process.env.PATH, HOME: home, LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0" };
  const sh = (cwd: string, script: string) =>
    execFileSync("/bin/sh", ["-ec", script], { cwd, env, encoding: "utf8", stdio: "pipe" }).trimEnd();
  const { person, layout, extra } = plan;
  const hasLibrary = extra === "a submodule" || plan.cards.some(({ deeds }) => deeds.includes("clones a library"));
  const steps = [
    `cat > .gitconfig <<'END'\n${GIT_CONFIG}\nEND`,
    hasLibrary && "(git init -q library; cd library; echo library > library.txt; git add .; git commit -qm Library)",
    `git init -q place; cd place; ${FILES}`,
    extra && EXTRAS[extra],
    plan.startsBroken && "echo wrecked > uses/wrecked.use",
    "git add .; git commit -qm Start",
    plan.hasRemote &&
      `git init -q --bare ../remote.git; git remote add origin "file://${remote}"; git push -qu origin main
      mkdir -p ../remote.git/hooks; echo '${PROTECTION}' > ../remote.git/hooks/update; chmod +x ../remote.git/hooks/update`,
    plan.cards.some((card) => card.takesRemoteBranch) &&
      `git switch -qc fix; echo begun-on-fix > work/fix.txt; git add .; git commit -qm Begun; git push -q origin fix
      git switch -q main; git branch -qD fix`,
    plan.secondHost === "a clone elsewhere" &&
      `git clone -q "${plan.hasRemote ? `file://${remote}` : place}" "${clone}"`,
    layout === "bare" && "cd ..; mv place files; mv files/.git place; cd place; git config core.bare true",
    layout === "sparse" && "git sparse-checkout set uses packages",
    layout !== "bare" && extra === "packages" && INSTALL,
    person.isOnExperiment && "git switch -qc experiment; echo trial > trial.txt; git add .; git commit -qm Trial",
    person.isUntidy &&
      "echo private >> README.md; echo private | tee staged.txt untracked.txt > .env; git add staged.txt",
    person.isInTheWay && "echo private >> shared.txt",
  ];
  sh(home, steps.filter(Boolean).join("\n"));
  let commits = 0;

  return {
    ...{ home, place, remote, clone, sh },
    /** The repository whose branch a landing is to move. */
    destination: plan.method === "push" ? remote : place,

    /** Commits to the target whatever is checked out, and returns the commit. Null if the person's own edit is in the way. */
    commit(by: Move["by"], change: keyof typeof CHANGES) {
      const script = `name=${by}-${++commits}; ref=refs/heads/${plan.target}; old=$(git rev-parse $ref)
        put() { printf '100644 %s\\t%s\\n' "$(git hash-object -w --stdin)" "$1" | git update-index --add --index-info; }
        tree=$(export GIT_INDEX_FILE="$HOME/index"; git -c core.sparseCheckout=false read-tree $old
          blob=$(echo $name | git hash-object -w --stdin); ${CHANGES[change]}; git write-tree)
        new=$(git commit-tree $tree -p $old -m $name)
        if [ -d .git ] && [ "$(git symbolic-ref HEAD)" = $ref ]; then git merge -q --ff-only $new || exit 0
        else git update-ref $ref $new $old; fi
        echo $new`;
      return sh(by === "person" ? place : remote, script) || null;
    },
  };
}
