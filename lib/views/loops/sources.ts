import { can } from "@/lib/model/access";
import { boardJson } from "@/lib/model/json-columns";
import type { BoardPolicy } from "@/lib/model/policy";
import type { ManifestEntry } from "@/lib/model/views/manifest";
import type { Context } from "@/lib/platform/context";
import type { Board, Lane } from "@/lib/platform/db";

export type Source = ManifestEntry["source"];

/** How Muster works, which no setting changes. */
export const BUILT_IN: Source = { kind: "default", name: null, link: null };

/** A default, with the page on which it would be overridden. */
function defaultAt({ link }: Source): Source {
  return { ...BUILT_IN, link };
}

export function unlessDefault(isDefault: boolean, source: Source): Source {
  return isDefault ? defaultAt(source) : source;
}

export function fromLane({ name }: Lane): Source {
  return { kind: "lane", name, link: "/settings/lanes" };
}

export function fromPolicy(board: Board, key: keyof BoardPolicy): Source {
  const isSet = key in boardJson.policy.read(board);
  return unlessDefault(!isSet, { kind: "board", name: board.slug, link: "/settings/boards" });
}

export function fromInstall({ actor }: Context, link: string): Source {
  return { kind: "install", name: null, link: can(actor, "install") ? link : null };
}
