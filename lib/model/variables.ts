import type { Change, Seen } from "./seen";

/** What may be shown of a board's or a lane's variables. */
export interface VariableNames {
  env_names: string[];
  secret_names: string[];
  pass_env?: string[];
}

/** By name, so that a sender can say what they saw of the variables that they change. It holds no value. */
export function variableStates(of: VariableNames | null): Record<string, "secret" | "plain"> {
  const names = [...(of?.env_names ?? []), ...(of?.pass_env ?? [])];
  return Object.fromEntries(names.map((name) => [name, of?.secret_names.includes(name) ? "secret" : "plain"]));
}

export function sayVariables({ saw, now }: Change): string {
  const [before, after] = [(saw ?? {}) as Seen, (now ?? {}) as Seen];
  const say = (name: string): string =>
    !after[name] ? "has been removed" : before[name] ? `is now ${after[name]}` : "has been set";
  return Object.keys(after)
    .filter((name) => (before[name] ?? null) !== after[name])
    .map((name) => `its variable ${name} ${say(name)}`)
    .join("; ");
}
