/** A card that a model proposes. Its parents are keys of others in the same plan. */
export interface Part {
  key: string;
  /** Set on acceptance. */
  id: string | null;
  title: string;
  body: string | null;
  assignee: string | null;
  parents: string[];
}

/** What a proposal stores. A null title, body or assignee leaves the card's own. */
export interface Plan {
  title: string | null;
  body: string | null;
  assignee: string | null;
  rationale: string | null;
  parts: Part[];
  warnings: string[];
  /** A label kept beside the real author. */
  author?: string;
}
