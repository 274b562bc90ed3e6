import type { App } from "@/lib/platform/context";
import type { Clock } from "@/lib/platform/system/clock";
import type { Environment } from "@/lib/platform/system/environment";
import type { Home } from "@/lib/platform/system/home";

/** A data folder that has not been opened, and perhaps cannot be. */
export interface Site {
  home: Home;
  env: Environment;
  clock: Clock;
  open(home: Home): App;
}

export async function withApp<Value>(site: Site, home: Home, work: (app: App) => Promise<Value>): Promise<Value> {
  const app = site.open(home);
  try {
    return await work(app);
  } finally {
    await app.database.close();
  }
}
