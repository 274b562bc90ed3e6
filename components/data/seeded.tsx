"use client";

import { type ReactNode, useEffect, useMemo } from "react";
import { useData } from "./provider";
import type { Seed } from "./queries";

/** Puts what the server read into the cache, and has the stream bring whatever has happened since. */
export function Seeded({ seed, children }: { seed: Seed; children: ReactNode }): ReactNode {
  const { cache, stream } = useData();

  // While rendering, so that the children find their data. Nothing observes an entry that is not there yet.
  useMemo(() => {
    const missing = seed.entries.filter(({ key }) => cache.getQueryData(key) === undefined);
    for (const { key, data } of missing) cache.setQueryData(key, data);
    if (missing.length > 0) stream.owe(seed.cursor);
  }, [cache, stream, seed]);

  useEffect(() => {
    // Going back in history replays an old render, which must not replace what the stream has kept current.
    if (seed.cursor >= stream.cursor) for (const { key, data } of seed.entries) cache.setQueryData(key, data);
    stream.catchUp();
  }, [cache, stream, seed]);

  return children;
}
