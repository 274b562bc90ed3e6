// This file is kept apart from the schemas, so that the CLI starts without loading zod.

export const SEARCH_SOURCES = { body: "Description", comment: "Comment", handoff: "Hand-off" } as const;
export type SearchSource = keyof typeof SEARCH_SOURCES;
