import type { ReactNode } from "react";
import { Command } from "./layout";

/** One of Muster's own messages, which put a command between backticks for the terminal's sake. */
export function Message({ children }: { children: string }): ReactNode {
  const parts = children.split(/`([^`\n]+)`/);
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts have no identity but their place.
  return parts.map((part, index) => (index % 2 === 1 ? <Command key={index}>{part}</Command> : part));
}
