"use client";

import { createContext, type ReactNode, use } from "react";
import { useArmed } from "./use-armed";

const SettlingContext = createContext(false);

/** The buttons inside ignore a press for a moment after `identity` changes, since it was meant for what was there. */
export function Steady({ identity, children }: { identity: string | undefined; children: ReactNode }): ReactNode {
  const armed = useArmed(identity);
  const outer = useSettling();
  return <SettlingContext value={outer || !armed}>{children}</SettlingContext>;
}

export function useSettling(): boolean {
  return use(SettlingContext);
}
