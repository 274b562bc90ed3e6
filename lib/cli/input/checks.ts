import { type Command, Option } from "@commander-js/extra-typings";
import type { GoalContract } from "@/lib/model/checks";
import { CONSEQUENCES } from "@/lib/model/statuses";
import { repeated } from "../options";

export type CheckOptions = {
  gate?: string[];
  probe?: string[];
  gateTimeout?: string;
  consequence?: (typeof CONSEQUENCES)[number];
  completionContract?: string;
  outcome?: string;
  verification?: string;
  constraints?: string;
  boundaries?: string;
  stopWhen?: string;
  criterion?: string[];
};

export function withCheckOptions(command: Command): Command<[], CheckOptions> {
  return command
    .option("--gate <gate>", "a gate's name, or a shell line that must exit 0; repeatable", repeated)
    .option(
      "--probe <command>",
      "a gate that checks what the worker left running, and so is skipped at landing; repeatable",
      repeated,
    )
    .option("--gate-timeout <duration>", "for the shell lines; 5m unless given")
    .addOption(new Option("--consequence <level>", "raises the checks that the board asks for").choices(CONSEQUENCES))
    .option("--completion-contract <contract>", "local-only, or OWNER/REPO or a pull request whose checks must pass")
    .option("--outcome <text>", "the goal's end state; the title and body serve if there is none")
    .option("--verification <text>", "what proves it")
    .option("--constraints <text>", "what must not regress")
    .option("--boundaries <text>", "the files and systems in scope")
    .option("--stop-when <text>", "when to stop and ask a person")
    .option("--criterion <text>", "something that needs evidence of its own; repeatable", repeated);
}

/** Undefined if no option names a clause. */
export function clausesFrom(options: CheckOptions): Omit<GoalContract, "criteria"> | undefined {
  const { outcome, verification, constraints, boundaries, stopWhen } = options;
  const clauses = { outcome, verification, constraints, boundaries, stop_when: stopWhen };
  return Object.values(clauses).some((clause) => clause !== undefined) ? clauses : undefined;
}
