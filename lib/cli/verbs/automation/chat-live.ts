import { meantBy } from "@/lib/model/conversation-facts";
import { isRefusal, messageOf } from "@/lib/model/errors";
import type { ConversationView } from "@/lib/model/views/conversations";
import { follow } from "../../follow";
import type { Session } from "../../session";
import { Feed } from "./chat-feed";
import { Screen } from "./chat-screen";
import { formatConversation, isNews, NO_DISPATCHER } from "./chat-text";

/** A log grows without announcing it. */
const LOOK_SECONDS = { working: 0.25, otherwise: 1 };

/** A conversation on a terminal, until the person leaves. It goes on without them. */
export async function chatLive(session: Session, opened: ConversationView): Promise<void> {
  const conversation = opened.id;
  const left = new AbortController();
  const pace = { intervalSeconds: LOOK_SECONDS.otherwise, signal: left.signal };
  let view = opened;
  let told: string | null = null;
  let stopping = false;

  // One thing at a time, so that a message is known as typed here before it comes back.
  let queue: Promise<unknown> = Promise.resolve();
  function inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  }

  async function look(): Promise<boolean> {
    view = await feed.catchUp();
    pace.intervalSeconds = view.state === "working" ? LOOK_SECONDS.working : LOOK_SECONDS.otherwise;
    if (view.state === "idle") stopping = false;
    if (isNews(view, told)) feed.say(`(${view.note})`);
    told = view.note;
    return false;
  }

  function act(work: () => Promise<unknown>): void {
    inTurn(() => work().then(look)).catch((error: unknown) => {
      feed.say(
        `muster: ${messageOf(error)}${isRefusal(error, "unavailable") ? " The up arrow brings your line back." : ""}`,
      );
    });
  }

  async function send(text: string): Promise<void> {
    const { message } = await session.write("conversations.send", { conversation, text, seen: meantBy(text, view) });
    feed.typed.add(message.id);
    stopping = false;
    if (message.waiting && !(await session.call("fleet.status", {})).dispatcher.alive) feed.say(NO_DISPATCHER);
  }

  const hint = opened.mine
    ? "/help lists the commands. Ctrl-C stops a turn, and Ctrl-D leaves."
    : `Only ${opened.owner} may speak here. Ctrl-D leaves.`;
  await session.print.lines([...formatConversation(opened), hint]);
  const screen: Screen = new Screen(session.io, {
    message: (text) => (/^\/(quit|exit)$/i.test(text) ? screen.close() : act(() => send(text))),
    interrupt() {
      if (view.state === "idle" || !view.mine || stopping) return screen.close();
      stopping = true;
      feed.say("Stopping. Another Ctrl-C leaves.");
      const stop = { conversation, seen: { turn_id: view.turn_id } };
      act(() =>
        session.write("conversations.stop", stop).catch((error: unknown) => {
          stopping = false;
          throw error;
        }),
      );
    },
    close: () => left.abort(),
  });
  const feed = new Feed(session, conversation, (text) => screen.write(text));
  try {
    screen.write("");
    await follow(session, pace, () => inTurn(look));
    await queue;
  } finally {
    screen.close();
  }
  await session.print.lines(["", `Come back with: muster chat ${conversation}`]);
}
