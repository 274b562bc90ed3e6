import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import type { Seed } from "@/components/data/queries";
import { type Input, invoke, type OperationName, type Output } from "@/lib/api/operations";
import type { Actor } from "@/lib/model/access";
import { isRefusal, type Refusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { currentApp } from "./app";
import { findCaller } from "./caller";
import { PATH_HEADER, signInPath } from "./destination";

export type SearchParams = Promise<Record<string, string | string[] | undefined>>;

export interface Visit {
  actor: Actor;
  /** All that `load` has read, for the browser's cache to start from. */
  seed: Seed;
  load<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>>;
  /** Loads what a page's filters ask for. If one cannot be used, says why, with the value that the address gave. */
  loadFiltered<Name extends OperationName>(name: Name, input: Input<Name>, given: Given): Promise<string | null>;
}

type Given = Partial<Record<string, string>>;

/** Starts the render of a page for whoever is signed in, and sends anyone else to sign in. */
export async function visit(): Promise<Visit> {
  const actor = await findCaller();
  if (!actor) redirect(signInPath((await headers()).get(PATH_HEADER)));
  const app = currentApp();
  // Taken before any read, so that the stream may repeat a change but can never miss one.
  const { cursor } = await invoke(app, actor, "events.list", {});
  const seed: Seed = { cursor, entries: [] };
  const read: Visit["load"] = async (name, input) => {
    const data = await invoke(app, actor, name, input);
    seed.entries.push({ key: [name, input], data });
    return data;
  };
  return {
    actor,
    seed,
    load: (name, input) =>
      read(name, input).catch((error: unknown) => {
        // A page's input is its address, so bad input means that there is no such page.
        if (blamesAddress(error)) notFound();
        throw error;
      }),
    async loadFiltered(name, input, given) {
      try {
        await read(name, input);
        return null;
      } catch (error) {
        if (!blamesAddress(error)) throw error;
        const { field = "" } = error.details;
        const value = given[field];
        return value === undefined ? error.message : `${describeFilter(field, value)} ${error.message}`;
      }
    },
  };
}

function blamesAddress(error: unknown): error is Refusal {
  return isRefusal(error, "not_found") || isRefusal(error, "invalid");
}

export function describeFilter(name: string, value: string): string {
  return `The address gives "${clip(value, 80)}" for ${name}, but`;
}

export function single(value: string | string[] | undefined): string | undefined {
  return (Array.isArray(value) ? value[0] : value) || undefined;
}
