import type { Socket } from "node:net";
import { dirname, join } from "node:path";
import { shellQuote } from "@/lib/model/shell";
import { isAlive, lockLimitOf, type ProcessIdentity } from "@/lib/platform/system/processes";
import { helpers } from "./process-tree";

/** With the runner gone, no worker can report, so there is little to wait for. */
const GRACE_MS = 1000;

/**
 * Ends a run's processes when its runner dies, however that dies. It is a shell that starts beside the run's first
 * process, outside the sandbox, and reads from a socket whose other end only the runner has. The kernel closes that end.
 */
export class Tether {
  private held: { shell: ProcessIdentity; socket: Socket } | undefined;
  private readonly sweep: string;

  constructor(
    private readonly marker: string,
    cliPath: string,
  ) {
    const command = [process.execPath, join(dirname(cliPath), "sweep.mjs"), marker, String(GRACE_MS)];
    this.sweep = command.map(shellQuote).join(" ");
  }

  /** Shell lines to run before each of the run's processes, with the socket as descriptor 3. */
  get prelude(): string {
    const limit = lockLimitOf(this.marker);
    // The flag is -w in dash, and -x in bash.
    const mark = `ulimit -S -w ${limit} 2>/dev/null || ulimit -S -x ${limit} 2>/dev/null`;
    if (this.held && isAlive(this.held.shell)) return mark;
    const watch = `cd /; known=
      while read -r line <&3; do [ "$line" != release ] || exit; known="$known $line"; done
      /usr/bin/env -i ${this.sweep} $known; kill -s KILL 0`;
    // It is forked twice, so that it is no child for the worker to wait for.
    return `${mark}\n(trap '' HUP INT TERM PIPE; (${watch}) </dev/null >/dev/null 2>&1 5<&- & echo "tether $!" >&3)`;
  }

  hold(shell: ProcessIdentity, socket: Socket): void {
    this.release();
    helpers.set(shell.pid, shell.birth);
    this.held = { shell, socket };
  }

  /** Names a process that the sweep might not find by its marks. */
  tell({ pid, birth }: ProcessIdentity): void {
    if (birth !== null) this.held?.socket.write(`${pid}:${encodeURIComponent(birth)}\n`);
  }

  /** Whatever is still alive is meant to be. */
  release(): void {
    if (!this.held) return;
    helpers.delete(this.held.shell.pid);
    this.held.socket.end("release\n");
    this.held = undefined;
  }
}
