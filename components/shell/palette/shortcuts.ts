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

  Board: [
    { keys: "J", does: "Next card; the arrows go in any direction" },
    { keys: "K", does: "Previous card" },
    { keys: "Enter", does: "Open the card" },
    { keys: "E", does: "Edit its title" },
    { keys: "P", does: "Change its priority" },
    { keys: "A", does: "Assign it" },
    { keys: "F", does: "Filter by text" },
    { keys: "V", does: "Switch between board and list" },
    { keys: "X", does: "Select the card" },
    { keys: "Space", does: "Pick the card up, and drop it" },
    { keys: "Esc", does: "Put it back, or clear the selection" },
  ],

  Inbox: [
    { keys: "J", does: "Next entry" },
    { keys: "K", does: "Previous entry" },
    { keys: "A", does: "Answer, route or decide" },
    { keys: "Mod+Enter", does: "Send the answer" },
    { keys: "Esc", does: "Back to the list" },
    { keys: "O", does: "Open the card" },
    { keys: "E", does: "Dismiss a mention or notice" },
  ],

  Card: [
    { keys: "E", does: "Edit the title" },
    { keys: "D", does: "Edit the details" },
    { keys: "A", does: "Change the assignee" },
    { keys: "P", does: "Change the priority" },
    { keys: "M", does: "Write a comment" },
    { keys: "S", does: "Steer the open run" },
    { keys: "W", does: "Watch or unwatch" },
    { keys: "Mod+Enter", does: "Save or send" },
    { keys: "Esc", does: "Put the edit aside, or close the drawer" },
  ],

  Review: [
    { keys: "J", does: "Next card" },
    { keys: "K", does: "Previous card" },
    { keys: "A", does: "Approve, and land any commit" },
    { keys: "M", does: "Approve and land, with a note" },
    { keys: "W", does: "Approve without landing" },
    { keys: "C", does: "Request changes" },
    { keys: "B", does: "Block" },
    { keys: "R", does: "Reject" },
  ],

  Graph: [
    { keys: "Enter", does: "Select the card that has the focus" },
    { keys: "L", does: "Link the selected card" },
    { keys: "Esc", does: "Clear the selection" },
  ],
};
