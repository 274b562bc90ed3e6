import { type Command, CommanderError } from "@commander-js/extra-typings";
import type { Io } from "./io";
import { createProgram } from "./program";
import { Session } from "./session";
import { VERBS } from "./verbs";

/** Runs one command line, and resolves to its exit code. */
export async function run(argv: readonly string[], io: Io, restrict?: (program: Command) => void): Promise<number> {
  const session = new Session(io);
  // A restriction looks into every group.
  if (!restrict) session.words = argv;
  const program = programWithVerbs(session);
  restrict?.(program);
  try {
    await program.parseAsync(argv, { from: "user" });
  } catch (error) {
    // Commander has already said what was wrong.
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    session.fail(error);
  } finally {
    await session.close();
  }
  return session.exitCode;
}

export function programWithVerbs(session: Session): Command {
  const program = createProgram(session);
  for (const [heading, groups] of Object.entries(VERBS)) {
    program.commandsGroup(`${heading}:`);
    for (const register of groups) register(program, session);
  }
  return program;
}
