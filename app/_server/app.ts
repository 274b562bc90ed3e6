import { type App, openApp } from "@/lib/api/operations";
import { processEnvironment } from "@/lib/platform/system/environment";

// Next loads this module once per bundle, and again on each reload in development; the process needs one App.
const holder = globalThis as { musterApp?: App };

/** Opens the data folder on first use, so that a build never touches it. */
export function currentApp(): App {
  holder.musterApp ??= openApp({ name: "web", env: processEnvironment() });
  return holder.musterApp;
}
