"use client";

import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { usePathname, useSearchParams } from "next/navigation";
import { type Context, createContext, type ReactNode, Suspense, use, useEffect, useState } from "react";
import { Toaster } from "sonner";
import { LiveStream } from "@/components/data/live/stream";
import { isRefusal } from "@/lib/model/errors";
import { isUnreachable } from "./api";
import { noteArrival, type ServerActions } from "./writes";

interface Data {
  cache: QueryClient;
  stream: LiveStream;
  actions: ServerActions;
}

const DataContext = createContext<Data | null>(null);

const TOAST_STYLE = { background: "var(--surface)", color: "var(--ink)", borderColor: "var(--edge)" };

export function DataProvider({ actions, children }: { actions: ServerActions; children: ReactNode }): ReactNode {
  const [data] = useState(() => connect(actions));
  return (
    <DataContext value={data}>
      <QueryClientProvider client={data.cache}>{children}</QueryClientProvider>
      <Toaster position="top-center" toastOptions={{ style: TOAST_STYLE }} />
      <Suspense>
        <Arrivals />
      </Suspense>
    </DataContext>
  );
}

function Arrivals(): null {
  const address = `${usePathname()}?${useSearchParams()}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new address ends a navigation.
  useEffect(noteArrival, [address]);
  return null;
}

function connect(actions: ServerActions): Data {
  const cache = new QueryClient({
    queryCache: new QueryCache({ onError: (error) => isRefusal(error, "unauthenticated") && stream.noteSignedOut() }),
    defaultOptions: {
      queries: {
        // Nothing goes stale with time: the stream says what has changed.
        staleTime: Number.POSITIVE_INFINITY,
        // A browser that calls itself offline still reaches a server on the same machine.
        networkMode: "always",
        retry: (failures, error) => failures < 2 && isUnreachable(error),
      },
    },
  });
  const stream = new LiveStream(cache);
  return { cache, stream, actions };
}

export function useData(): Data {
  return useProvided(DataContext);
}

export function useProvided<Value>(context: Context<Value | null>): Value {
  const value = use(context);
  if (value === null) throw new Error("A component is outside the provider that it needs");
  return value;
}
