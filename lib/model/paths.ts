export function boardPath(slug: string): string {
  return `/boards/${slug}`;
}

export function cardPath(card: { board: string; id: string }): string {
  return `${boardPath(card.board)}/cards/${encodeURIComponent(card.id)}`;
}
