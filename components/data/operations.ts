import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useCallback } from "react";
import { isPatchedInPlace } from "@/components/data/live/changes";
import type { GuardedName, Input, OperationName, Output } from "@/lib/api/operations/types";
import { isRefusal } from "@/lib/model/errors";
import type { Seen } from "@/lib/model/seen";
import { read } from "./api";
import { useData } from "./provider";
import { write } from "./writes";

export function useOperation<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  options: { refetchInterval?: number; gcTime?: number } = {},
): UseQueryResult<Output<Name>> {
  return useQuery({ queryKey: [name, input], queryFn: () => read(name, input), ...options });
}

/** For what the page's server render has already loaded. */
export function useSeeded<Name extends OperationName>(...query: Parameters<typeof useOperation<Name>>): Output<Name> {
  const { data } = useOperation<Name>(...query);
  if (data === undefined) throw new Error(`The page did not load ${query[0]}`);
  return data;
}

/** A page must always say what it showed, wherever the operation can check that. */
export type PageInput<Name extends OperationName> = Input<Name> & (Name extends GuardedName ? { seen: Seen } : unknown);

export type Perform = <Name extends OperationName>(
  name: Name,
  input: PageInput<Name>,
  idempotencyKey?: string,
) => Promise<Output<Name>>;

/** How long a write waits for the page to show it, so that one slow query keeps no form busy. */
const REFRESH_MS = 2000;

/** Sends a write, and throws its refusal. */
export function usePerform(): Perform {
  const { cache, actions } = useData();
  return useCallback(
    async (name, input, idempotencyKey) => {
      // Even while the stream is down, the page shows one's own change, or the one that made a write stale.
      const refresh = (): Promise<unknown> =>
        Promise.race([
          cache.invalidateQueries({ predicate: (query) => !isPatchedInPlace(query) }),
          new Promise((resolve) => setTimeout(resolve, REFRESH_MS)),
        ]);
      const value = await write(actions, name, input, idempotencyKey).catch((error: unknown) => {
        if (isRefusal(error, "conflict")) void refresh();
        throw error;
      });
      await refresh();
      return value;
    },
    [cache, actions],
  );
}
