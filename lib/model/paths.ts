export function boardPath(slug: string): string {
  return `/boards/${slug}`;
}

export function cardPath(card: { board: string; id: string }): string {
  return `${boardPath(card.board)}/cards/${encodeURIComponent(card.id)}`;
}

export function newCardPath(slug: string): string {
  return `${boardPath(slug)}/new`;
}

export function reviewPath(id: string): string {
  return `/review?card=${id}`;
}

export function graphPath(slug: string, card?: string): string {
  return `${boardPath(slug)}/graph${card ? `?card=${card}` : ""}`;
}

export function searchPath(query: string, more: { board?: string; after?: string } = {}): string {
  const given = Object.entries({ q: query, ...more }).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `/search?${new URLSearchParams(given)}`;
}
