import { useEffect, useState, useSyncExternalStore } from "react";

/** Long enough that the second half of a double click cannot approve what comes next. */
export const ARMING_MS = 500;

const subscribeToNothing = (): (() => void) => () => undefined;

/** False until the page's scripts run. A press before that would be lost, or would submit a form past its handler. */
export function useInteractive(): boolean {
  return useSyncExternalStore(
    subscribeToNothing,
    () => true,
    () => false,
  );
}

/** Whether what has this hash has been on screen for a moment. With `atOnce`, the first one counts as having been. */
export function useArmed(hash: string | undefined, atOnce = false): boolean {
  const [armedFor, setArmedFor] = useState(atOnce ? hash : undefined);
  useEffect(() => {
    const timer = setTimeout(() => setArmedFor(hash), ARMING_MS);
    return () => clearTimeout(timer);
  }, [hash]);
  return armedFor === hash;
}
