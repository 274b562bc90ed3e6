import { stripVTControlCharacters } from "node:util";
import { RATE_LIMIT_EXIT_CODE } from "@/lib/model/outcomes";
import { type Child, describeExit } from "./child";
import type { Driver, DriverSetting, Turn, TurnEnd } from "./driver";
import { Excerpt } from "./excerpt";

// At three bytes a character, the start and the end of a reply together still fit in a summary.
const REPLY_END_CHARACTERS = 40_000;
const ERROR_CHARACTERS = 600;

/** A verifier that finishes on exit says "fail" as test runners do: with exit code 1. */
interface FailingVerdict {
  reply: string;
  verdict: "fail";
}

/** Runs a lane's shell line once for each turn, with the card's context on stdin. */
export class CommandDriver implements Driver {
  readonly graceSeconds = 5;
  private child: Child | undefined;

  constructor(private readonly setting: DriverSetting) {}

  async runTurn({ number, token, prompt }: Turn): Promise<TurnEnd> {
    const { assignment, output, spawn } = this.setting;
    const env = { MUSTER_TOKEN: token, MUSTER_TURN: String(number) };
    const child = await spawn("/bin/sh", ["-c", assignment.lane.config.command ?? ""], env);
    this.child = child;

    // A job may compare this output with its last.
    const reply = new Excerpt(REPLY_END_CHARACTERS, REPLY_END_CHARACTERS, { summed: assignment.subject === "job" });
    const complaint = new Excerpt(0, ERROR_CHARACTERS);
    const captures = [output.capture(child.stdout, reply.add), output.capture(child.stderr, complaint.add)];
    child.stdin.end(prompt);
    const exit = await child.exited;
    await Promise.all(captures.map((capture) => capture.drain()));

    if (exit.code === 0) return { reply: stripVTControlCharacters(reply.toString()) };
    if (exit.code === 1 && assignment.card.verifier && assignment.lane.config.finish_on_exit) {
      const failing: FailingVerdict = {
        reply: stripVTControlCharacters(`${reply}\n${complaint}`).trim(),
        verdict: "fail",
      };
      return failing;
    }
    const said = stripVTControlCharacters(complaint.toString());
    return {
      outcome: exit.code === RATE_LIMIT_EXIT_CODE ? "rate_limited" : "crashed",
      error: `The worker ${describeExit(exit)}${said ? `: ${said}` : ""}`,
      details: { pid: child.identity.pid, exit_code: exit.code, signal: exit.signal },
    };
  }

  async endTurn(): Promise<void> {
    if (this.child) await this.setting.tree.end(this.child.identity);
  }
}
