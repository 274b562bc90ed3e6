import { readFileSync, statSync } from "node:fs";
import { findProgram } from "@/lib/platform/system/programs";
import { SetupError } from "@/lib/runner/agents/failures";

const MAX_SCRIPT_BYTES = 65_536;
const MAX_WRAPPERS = 3;
const PYTHON = /(?:^|\/)python[\d.]*$/;

/** The interpreter in which Hermes is installed: the one that its script names, or that a wrapper round it runs. */
export function pythonOf(hermes: string, env: Record<string, string>): string {
  let program: string | undefined = hermes;
  for (let step = 0; program && step <= MAX_WRAPPERS; step++) {
    if (PYTHON.test(program)) return program;
    const next: string | false | undefined =
      statSync(program).size <= MAX_SCRIPT_BYTES && runBy(readFileSync(program, "utf8"));
    program = next ? findProgram(next, env) : undefined;
  }
  throw new SetupError(
    `Cannot tell which Python runs ${hermes}. Set the lane's --program to the python of Hermes' virtualenv.`,
  );
}

function runBy(script: string): string | undefined {
  const interpreter = /^#!\s*(?:\S*\/env\s+)?(\S+)/.exec(script)?.[1];
  if (interpreter && PYTHON.test(interpreter)) return interpreter;
  // pip writes '''exec' when the path is too long for a first line, or has a space in it.
  const [, ...target] = /^\s*(?:'''exec'|exec)\s+(?:"([^"]+)"|'([^']+)'|(\S+))/m.exec(script) ?? [];
  return target.find(Boolean);
}
