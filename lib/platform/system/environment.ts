import { homedir } from "node:os";
import { join } from "node:path";
import { Home } from "./home";

export type Environment = Record<string, string | undefined>;

export function processEnvironment(): Environment {
  return process.env;
}

export function homeFrom(env: Environment): Home {
  const chosen = env.MUSTER_HOME?.replace(/^~(?=\/|$)/, homedir());
  const stateFolder = env.XDG_STATE_HOME || join(env.HOME || homedir(), ".local", "state");
  return new Home(chosen || join(homedir(), ".muster"), env.MUSTER_WORK_ROOT || undefined, stateFolder);
}
