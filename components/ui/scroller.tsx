import type { ComponentProps, ReactNode } from "react";

/** A box whose content may overflow. It takes the focus, or some browsers could not scroll it by keyboard. */
export function Scroller({ as: Tag = "pre", ...props }: ComponentProps<"pre"> & { as?: "pre" | "div" }): ReactNode {
  return <Tag tabIndex={0} {...(props as object)} />;
}
