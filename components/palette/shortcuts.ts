export interface Shortcut {
  /** Keys pressed one after the other are parted by a space, and keys held together by a plus. `Mod` is Ctrl or ⌘. */
  keys: string;
  does: string;
}

/** What the help sheet lists, by place. The keys that go to a page are in `components/shell/places.ts`. */
export const SHORTCUTS: Record<string, Shortcut[]> = {
  Everywhere: [
    { keys: "Mod+K", does: "Open the command palette" },
    { keys: "/", does: "Search" },
    { keys: "C", does: "New card" },
    { keys: "?", does: "Show these shortcuts" },
  ],

  Board: [],

  Inbox: [],

  Review: [
    { keys: "J", does: "Next card" },
    { keys: "K", does: "Previous card" },
    { keys: "A", does: "Approve" },
    { keys: "C", does: "Request changes" },
    { keys: "R", does: "Reject" },
  ],

  Graph: [
    { keys: "Enter", does: "Select the card that has the focus" },
    { keys: "L", does: "Link the selected card" },
    { keys: "Esc", does: "Clear the selection" },
  ],
};
