import { createContext, type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import { useProvided } from "@/components/data/provider";

/** The server's time in seconds, ticking. The browser's own clock may be wrong, so it only measures intervals. */
class Clock {
  now: number;
  private readonly listeners = new Set<() => void>();

  constructor(readonly atRender: number) {
    this.now = atRender;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  runFrom(serverNow: number): () => void {
    const started = Date.now();
    const tick = (): void => {
      this.now = serverNow + Math.round((Date.now() - started) / 1000);
      for (const listener of this.listeners) listener();
    };
    tick();
    const timer = setInterval(tick, 1000);
    return () => clearInterval(timer);
  }
}

const ClockContext = createContext<Clock | null>(null);

export function ClockProvider({ serverNow, children }: { serverNow: number; children: ReactNode }): ReactNode {
  const [clock] = useState(() => new Clock(serverNow));
  useEffect(() => clock.runFrom(serverNow), [clock, serverNow]);
  return <ClockContext value={clock}>{children}</ClockContext>;
}

/** Text that depends on the time. The component renders again only when the text changes. */
export function useTimed(describe: (now: number) => string): string {
  const clock = useProvided(ClockContext);
  return useSyncExternalStore(
    clock.subscribe,
    () => describe(clock.now),
    () => describe(clock.atRender),
  );
}
