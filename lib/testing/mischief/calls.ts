// Workers, gates and git call the test through a named pipe, wait for its answer, and run that as shell.
import { execFileSync } from "node:child_process";
import { closeSync, constants, mkdirSync, openSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { GATE } from "./project";

const CALL = `call() {
  answer=$HOME/answers/$$; rm -f "$answer"; mkfifo "$answer"; exec 8<> "$answer"
  echo "$$ $1" > "$HOME/calls"; read -r _ <&8; exec 8<&-
}`;

/** A filter, which git runs in the middle of reading or writing files. It kills that git, once. */
const TRIP = `if [ -e "$HOME/trip-$1" ] && [ "$PWD" = "\${2:-$PWD}" ]; then rm "$HOME/trip-$1"; kill -9 $PPID; fi; exec cat`;

// Opened for both, a pipe neither waits for its other end nor closes with it.
const BOTH_ENDS = constants.O_RDWR | constants.O_NONBLOCK;

export interface Call {
  from: "worker" | "gate" | "git";
  /** A worker's card, or git's verb. */
  about: string;
  /** The file that holds a worker's prompt. */
  prompt: string;
  answer(script: string): void;
}

export function takeCalls(home: string, listener: (call: Call) => void) {
  const git = execFileSync("/bin/sh", ["-c", "mkfifo calls; command -v git"], { cwd: home, encoding: "utf8" }).trim();
  for (const folder of ["answers", "bin", "killer"]) mkdirSync(join(home, folder));
  const scripts = {
    worker: `PATH='${process.env.PATH}'; cat > "$HOME/answers/$$.prompt"; call "worker $MUSTER_CARD"; . "$answer.sh"`,
    gate: `[ ! -e "$HOME/armed-gate" ] || call gate\n${GATE}`,
    "bin/git": `[ -e "$HOME/armed-git" ] || exec '${git}' "$@"
      for verb; do case $verb in -* | /* | *=*) ;; *) break ;; esac; done
      git='${git}'; call "git $verb"; . "$answer.sh"; exec "$git" "$@"`,
    "killer/pre-commit": "kill -9 $WORKER $PPID",
    trip: TRIP,
  };
  for (const [name, script] of Object.entries(scripts))
    writeFileSync(join(home, name), `#!/bin/sh\n${CALL}\n${script}\n`, { mode: 0o755 });

  const pipe = new Socket({ fd: openSync(join(home, "calls"), BOTH_ENDS), writable: false });
  onTestFinished(() => void pipe.destroy());
  createInterface({ input: pipe }).on("line", (line) => {
    const [pid, from, about = ""] = line.split(" ");
    const path = join(home, "answers", pid);
    const answer = (script: string) => {
      writeFileSync(`${path}.sh`, `${script}\n`);
      const end = openSync(path, BOTH_ENDS);
      writeSync(end, "\n");
      closeSync(end);
    };
    listener({ from: from as Call["from"], about, prompt: `${path}.prompt`, answer });
  });

  return {
    /** With this PATH, git calls before it starts. */
    watchedPath: [join(home, "bin"), process.env.PATH].join(delimiter),
    /** Gates and git call only while they are armed. */
    arm(which: "gate" | "git" | null) {
      for (const one of ["gate", "git"]) rmSync(join(home, `armed-${one}`), { force: true });
      if (which) writeFileSync(join(home, `armed-${which}`), "");
    },
  };
}
