import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { watch } from "node:fs";
import { join } from "node:path";
import type { Finding } from "@/bench/report";
import { inTurn, median, timed } from "@/bench/sampling";
import type { Stage } from "@/bench/stage";

const FILES = 50_000;
const ROUNDS = 5;
const PATIENCE_MS = 600_000;

export async function checkout(stage: Stage): Promise<Finding[]> {
  const muster = await stage.served(0);
  const [repo = "", marks = "", trees = ""] = ["repo", "started", "trees"].map((name) => muster.makeFolder(name));
  const git = (args: string[], input?: string): Buffer => execFileSync("git", ["-C", repo, ...args], { input });
  git(["init", "--quiet", "--initial-branch=main"]);
  git(["fast-import", "--quiet"], history());
  git(["reset", "--quiet", "--hard"]);
  // The worker stays, so that no hand-off runs beside the next sample.
  const command = ': > "$MARKS/$MUSTER_CARD"; exec sleep 3600';
  await muster.call("fleet.update", { slots: ROUNDS + 1 });
  await muster.call("lanes.add", { name: "maker", command, env: { MARKS: marks }, slots: ROUNDS + 1 });

  const startCard = async (): Promise<unknown> => {
    const watcher = watch(marks);
    const marked = once(watcher, "change", { signal: AbortSignal.timeout(PATIENCE_MS) });
    await muster.addCard({ assignee: "maker", workspace_kind: "worktree", workspace_path: repo });
    return marked.finally(() => watcher.close());
  };
  let count = 0;
  const addWorktree = async (): Promise<unknown> => git(["worktree", "add", "--quiet", join(trees, `w${++count}`)]);
  // Neither side should pay for writing out the other's files.
  const sample = (work: () => Promise<unknown>): Promise<number> => {
    execFileSync("sync");
    return timed(work);
  };
  const first = await sample(startCard);
  const subjects = [startCard, addWorktree].map((work) => () => sample(work));
  const [ours = [], theirs = []] = await inTurn(subjects, { rounds: ROUNDS, warmUps: 0 });

  const against = { name: "`git worktree add`", value: median(theirs) };
  const measure = `Card made until its worker starts: ${FILES.toLocaleString("en")} files`;
  return [
    { measure, unit: "ms", muster: median(ours), against, target: { within: 1.5 } },
    { measure: "The same, for a repository's first card on a host", unit: "ms", muster: first, against },
  ];
}

/** One commit for `git fast-import`: 500 folders of 100 different files, each of about 2 kB. */
function history(): string {
  const files = Array.from({ length: FILES }, (_, number) => {
    const lines = Array.from({ length: 30 }, (_line, at) =>
      createHash("sha256").update(`${number} ${at}`).digest("hex"),
    );
    const text = `${lines.join("\n")}\n`;
    return `M 100644 inline src/${Math.floor(number / 100)}/${number}.txt\ndata ${text.length}\n${text}`;
  });
  return `commit refs/heads/main\ncommitter Bench <bench@example.com> 0 +0000\ndata 6\nStart\n${files.join("")}`;
}
