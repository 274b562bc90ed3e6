import { homedir } from "node:os";
import { join } from "node:path";
import { Home } from "./home";

export type Environment = Record<string, string | undefined>;

export function processEnvironment(): Environment {
  return process.env;
}

export function homeFrom(env: Environment): Home {
  const chosen = env.MUSTER_HOME?.replace(/^~(?=\/|$)/, homedir());
  // The XDG rules have a relative path ignored.
  const stated = env.XDG_STATE_HOME?.startsWith("/") && env.XDG_STATE_HOME;
  const stateFolder = stated || join(env.HOME || homedir(), ".local", "state");
  return new Home(chosen || join(homedir(), ".muster"), env.MUSTER_WORK_ROOT || undefined, stateFolder);
}
