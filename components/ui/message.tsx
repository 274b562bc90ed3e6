"use client";

import type { ReactNode } from "react";
import { withLocalTimes } from "@/lib/model/local-times";
import { useInteractive } from "./button";
import { Command } from "./layout";

/** One of Muster's own messages. For the terminal's sake, they put a command between backticks, and give times in UTC. */
export function Message({ children }: { children: string }): ReactNode {
  const parts = useLocalTimes(children).split(/`([^`\n]+)`/);
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts have no identity but their place.
  return parts.map((part, index) => (index % 2 === 1 ? <Command key={index}>{part}</Command> : part));
}

/** The server renders the text as it is, since it does not know the reader's zone. */
export function useLocalTimes(text: string): string {
  return useInteractive() ? withLocalTimes(text, new Date()) : text;
}
