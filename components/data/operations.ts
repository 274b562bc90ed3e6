import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useCallback } from "react";
import { isPatchedInPlace } from "@/components/data/live/changes";
import type { Input, OperationName, Output } from "@/lib/api/operations/types";
import { read, unwrap } from "./api";
import { type Action, useData } from "./provider";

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

export type Perform = <Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  idempotencyKey?: string,
) => Promise<Output<Name>>;

/** Writes through the operation's server action, and throws its refusal. */
export function usePerform(): Perform {
  const { cache, actions } = useData();
  return useCallback(
    async <Name extends OperationName>(name: Name, input: Input<Name>, idempotencyKey?: string) => {
      const named: Action<Name> | undefined = actions.named[name];
      const value = await unwrap(named ? named(input, idempotencyKey) : actions.perform(name, input, idempotencyKey));
      // One's own change shows even while the stream is down.
      await cache.invalidateQueries({ predicate: (query) => !isPatchedInPlace(query) });
      return value as Output<Name>;
    },
    [cache, actions],
  );
}
