import type { Input } from "@/lib/api/operations/types";

/** A card brings its own patches to review. These have to be listed for themselves. */
export const LOOSE_PATCHES = { state: "open", cardless: true, limit: 200 } as const;

export const MEMORY_PAGE = { limit: 500 };

const HISTORY_ROWS = 20;

export function historyInput(before?: number): Input<"patches.list"> {
  return { limit: HISTORY_ROWS, ...(before && { before }) };
}

export function patchesOfConversation(conversation: string): Input<"patches.list"> {
  return { conversation, limit: HISTORY_ROWS };
}

export function patchIdOf(text: string | null | undefined): number | undefined {
  return /^[1-9]\d{0,14}$/.test(text ?? "") ? Number(text) : undefined;
}

export function patchIdIn(link: string | null): number | undefined {
  return patchIdOf(link?.match(/^\/review\?patch=(.+)$/)?.[1]);
}
