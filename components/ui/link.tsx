"use client";

import NextLink, { useLinkStatus } from "next/link";
import { type ComponentProps, type ReactNode, useEffect } from "react";
import { createPortal } from "react-dom";
import { holdRouter } from "@/components/data/writes";

/** The page that is open stays in use until the next has arrived whole; meanwhile a bar shows that it is loading. */
export function Link({ children, ...props }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <PendingBar />
    </NextLink>
  );
}

function PendingBar(): ReactNode {
  return useLinkStatus().pending && <ProgressBar />;
}

export function ProgressBar(): ReactNode {
  useEffect(holdRouter, []);
  return createPortal(
    <div
      role="progressbar"
      aria-label="Loading"
      className="fixed inset-x-0 top-0 z-50 h-0.5 origin-left animate-progress bg-accent"
    />,
    document.body,
  );
}
