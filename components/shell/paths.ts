export function boardPath(slug: string): string {
  return `/boards/${slug}`;
}

export function newCardPath(slug: string): string {
  return `${boardPath(slug)}/new`;
}

export function cardPath(card: { board: string; id: string }): string {
  return `${boardPath(card.board)}/cards/${card.id}`;
}

export function reviewPath(id: string): string {
  return `/review?card=${id}`;
}
