import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import type { Seed } from "@/components/data/queries";
import type { Actor } from "@/lib/model/access";
import { isRefusal } from "@/lib/model/errors";
import { type Input, invoke, type OperationName, type Output } from "@/lib/operations";
import { currentApp } from "./app";
import { findCaller } from "./caller";
import { PATH_HEADER, signInPath } from "./destination";

export type SearchParams = Promise<Record<string, string | string[] | undefined>>;

export interface Visit {
  actor: Actor;
  /** All that `load` has read, for the browser's cache to start from. */
  seed: Seed;
  load<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>>;
}

/** Starts the render of a page for whoever is signed in, and sends anyone else to sign in. */
export async function visit(): Promise<Visit> {
  const actor = await findCaller();
  if (!actor) redirect(signInPath((await headers()).get(PATH_HEADER)));
  const app = currentApp();
  // Taken before any read, so that the stream may repeat a change but can never miss one.
  const { cursor } = await invoke(app, actor, "events.list", {});
  const seed: Seed = { cursor, entries: [] };
  return {
    actor,
    seed,
    async load(name, input) {
      const data = await invoke(app, actor, name, input).catch((error: unknown) => {
        // A page's input is its address, so bad input means that there is no such page.
        if (isRefusal(error, "not_found") || isRefusal(error, "invalid")) notFound();
        throw error;
      });
      seed.entries.push({ key: [name, input], data });
      return data;
    },
  };
}

export function single(value: string | string[] | undefined): string | undefined {
  return (Array.isArray(value) ? value[0] : value) || undefined;
}
