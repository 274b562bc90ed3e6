import type { IntentView } from "@/lib/cards/intents";
import { clip, formatAge, formatBytes, plural } from "@/lib/model/format";
import { WHOLE_CONTEXT_FILE } from "@/lib/model/guidance";
import { LIMITS } from "@/lib/model/limits";
import type { CardView } from "@/lib/model/views/card";
import type { CommentView, HandoffView, RunView } from "@/lib/model/views/history";
import type { ContextFile, ContextParent, UnplacedFile } from "./context-inputs";

interface ContextFacts {
  now: number;
  card: CardView;
  feedback: string | null;
  sentBack: CommentView | null;
  underReview: HandoffView | null;
  /** Why hand-offs that came before it in its run were refused. */
  refusedEarlier?: string[];
  parents: ContextParent[];
  /** Newest first, as are the comments. */
  attempts: RunView[];
  attemptCount: number;
  comments: CommentView[];
  commentCount: number;
  intents: IntentView[];
  intentCount: number;
  patches: { id: number; target: string; status: string; note: string | null }[];
  patchCount: number;
  files: ContextFile[];
  gone: UnplacedFile[];
  inputsFolder?: string;
  /** It is for a file or for pages, and not for a prompt. */
  whole: boolean;
}

interface Section {
  heading: string;
  /** The most important first: when room runs out, the last ones go. */
  entries: string[];
  total?: number;
  /** The entries are printed in reverse, so that a history reads in order. */
  reversed?: boolean;
}

const CUT_MARK = "…\n[Cut to fit.]";
const MIN_ENTRY_CHARACTERS = 300;
const OVERHEAD_CHARACTERS = 160;

/** Markdown for a worker, within the size cap whatever the card holds. */
export function renderContext(facts: ContextFacts): { text: string; isCut: boolean } {
  const { card, now } = facts;
  const ago = (time: number | null): string => `${formatAge(now - (time ?? now))} ago`;
  const header = renderHeader(card);
  const sections: Section[] = [
    { heading: "Your last hand-off was not accepted", entries: facts.feedback ? [facts.feedback] : [] },
    {
      heading: facts.underReview ? "Changes requested earlier" : "Changes requested",
      entries: facts.sentBack ? [`${facts.sentBack.author} sent this card back:\n${quote(facts.sentBack.body)}`] : [],
    },
    { heading: "Checks", entries: renderChecks(card) },
    { heading: "Body", entries: card.body ? [card.body] : [] },
    { heading: "Result", entries: facts.whole && card.result ? [quote(card.result)] : [] },
    {
      heading: "Side effects already begun",
      total: facts.intentCount,
      entries: facts.intents.map(renderIntent),
    },
    { heading: "Patches already proposed", total: facts.patchCount, entries: facts.patches.map(renderPatch) },
    { heading: "Hand-off to review", entries: facts.underReview ? renderUnderReview(facts.underReview, facts) : [] },
    {
      heading: "Refused earlier in the same run",
      entries: (facts.refusedEarlier ?? []).map((reason) => quote(reason)),
    },
    {
      heading: "Parents' hand-offs",
      entries: facts.parents.map(({ id, title, status, handoff }) => {
        const content = handoff ? renderHandoff(handoff) : `No accepted hand-off: it is ${status}.`;
        return `### ${id}: ${clip(oneLine(title), 120)}\n${content}`;
      }),
    },
    {
      heading: "Files that have been erased",
      entries: facts.gone.map(({ filename, card: from }) => `- ${filename} (from ${from})`),
    },
    { heading: "Files", entries: facts.files.map((file) => renderFile(file, facts.inputsFolder)) },
    {
      heading: "Earlier attempts",
      reversed: true,
      total: facts.attemptCount,
      entries: facts.attempts.map((run) =>
        lines(
          `### Run ${run.id}: ${run.outcome} (${run.claimed_by}, ${ago(run.ended_at)})`,
          run.error && `Error:\n${quote(run.error)}`,
          run.summary && quote(run.summary),
          run.metadata && `Metadata: ${JSON.stringify(run.metadata)}`,
        ),
      ),
    },
    {
      heading: "Comments",
      reversed: true,
      total: facts.commentCount,
      entries: facts.comments.map(
        ({ author, move, created_at, body }) =>
          `${author}${move ? ` (${move})` : ""}, ${ago(created_at)}:\n${quote(body)}`,
      ),
    },
  ].filter((section) => section.entries.length > 0);

  const notice = renderCutNotice(facts);
  const limit = facts.whole ? LIMITS.wholeContextCharacters : LIMITS.contextCharacters;
  const room = limit - header.length - notice.length - sections.length * OVERHEAD_CHARACTERS;
  const sizes = sections.map(({ entries }) => entries.reduce((sum, entry) => sum + entry.length + 2, 0));
  const shares = share(sizes, room);
  const isCut = sections.some(({ entries, total = 0 }, at) => total > entries.length || sizes[at] !== shares[at]);
  const parts = sections.map((section, index) => renderSection(section, shares[index] ?? 0));
  return { text: `${[header, ...(isCut ? [notice] : []), ...parts].join("\n\n")}\n`, isCut };
}

function renderCutNotice({ card, whole, inputsFolder, parents, files }: ContextFacts): string {
  const cut = `This text is cut where it says so. The card has ${plural(parents.length, "parent")} and ${plural(files.length, "file")}.`;
  if (whole) return `${cut} \`muster show ID\` prints all of any one card.`;
  return inputsFolder
    ? `${cut} Every file is in the folder of inputs, with the whole of this text: read ${inputsFolder}/${WHOLE_CONTEXT_FILE}, or give kanban_show a page.`
    : `${cut} For the whole of it, run \`muster context ${card.id} --whole\`, or give kanban_show a page.`;
}

function renderHeader(card: CardView): string {
  return lines(
    `# Card ${card.id}: ${oneLine(card.title)}\n`,
    `Board: ${card.board}`,
    `Assignee: ${card.assignee ?? "none"}`,
    `Status: ${card.status}`,
    card.tenant && `Tenant: ${card.tenant}`,
    `Workspace: ${card.workspace_kind}${card.workspace_path ? ` at ${card.workspace_path}` : ""}`,
    card.branch_name && `Branch: ${card.branch_name}`,
    card.target_branch && `Lands on: ${card.target_branch}`,
    card.max_runtime_seconds !== null && `Runtime limit: ${card.max_runtime_seconds} s`,
  );
}

function renderChecks({
  goal,
  goal_mode,
  goal_turns,
  goal_max_turns,
  gates,
  completion_contract: contract,
  repository,
}: CardView): string[] {
  const { criteria = [], ...clauses } = goal ?? {};
  const text = lines(
    goal_mode &&
      `This is a goal: you get further turns until it is met and you hand it off (${goal_turns} of ${goal_max_turns} used).`,
    ...Object.entries(clauses).map(
      ([name, clause]) =>
        typeof clause === "string" && clause !== "" && `- ${name.replace("_", " ")}: ${oneLine(clause)}`,
    ),
    ...criteria.map((criterion) => `- criterion: ${oneLine(criterion)}`),
    ...gates.map(({ command, probe }) => {
      const where = repository === null || probe ? "in the workspace" : "on a clean checkout of your commit,";
      return `- gate, which must exit 0 ${where} after your turn: ${oneLine(command)}`;
    }),
    contract !== null &&
      contract !== "local-only" &&
      `- GitHub's required checks must pass on a pull request of ${contract}. Push your last commit, and give its URL as metadata.published_pr.`,
  );
  return text === "" ? [] : [text];
}

function renderHandoff({ submitted_by, summary, result, metadata, changes }: HandoffView): string {
  return lines(
    `From ${submitted_by}:`,
    quote(summary ?? "(no summary)"),
    result !== summary && result && `Result:\n${quote(result)}`,
    changes &&
      `Changes: ${plural(changes.file_count, "file")} on the branch ${changes.branch} (git diff ${changes.base} ${changes.commit})`,
    metadata && `Metadata: ${JSON.stringify(metadata)}`,
  );
}

/** The workspace may have changed since, so a reviewer is sent to the stored copies. */
function renderUnderReview(handoff: HandoffView, { files, inputsFolder }: ContextFacts): string[] {
  const stored = files.filter((file) => handoff.artifacts.some((one) => one.attachment_id === file.attachment_id));
  const list = stored.map((file) => renderFile(file, inputsFolder)).join("\n");
  return [
    renderHandoff(handoff),
    ...(list ? [`It delivers these copies, whatever the workspace holds now:\n${list}`] : []),
  ];
}

function renderIntent({ key, description, run_id, result }: IntentView): string {
  return lines(
    result === null
      ? `${key}: begun in run ${run_id}, outcome unknown. Find out whether it took effect before you do it again.`
      : `${key}: done. Do not do it again.`,
    description && quote(description),
    result && `Result:\n${quote(result)}`,
  );
}

function renderPatch({ id, target, status, note }: ContextFacts["patches"][number]): string {
  const how = `Propose to it again to replace it, or withdraw it with \`muster patches decline ${id}\`.`;
  return lines(`Patch ${id}, to ${target}, is ${status}.`, status === "open" && how, note && quote(note));
}

function renderFile(file: ContextFile, inputsFolder?: string): string {
  const place = inputsFolder ? `${inputsFolder}/${file.path}` : `muster attachment ${file.attachment_id} --out FILE`;
  return `- ${file.filename} (${formatBytes(file.size)}, from ${file.card}): ${place}`;
}

function renderSection({ heading, entries, total = entries.length, reversed }: Section, room: number): string {
  let least = 0;
  const kept = entries.filter((entry, index) => {
    least += Math.min(entry.length + 2, MIN_ENTRY_CHARACTERS);
    return index === 0 || least <= room;
  });
  const shares = share(
    kept.map((entry) => entry.length + 2),
    room,
  );
  const shown = kept.map((entry, index) => clip(entry, (shares[index] ?? 0) - 2, { mark: CUT_MARK }));
  if (reversed) shown.reverse();
  const omitted = total > kept.length ? [`[${plural(total - kept.length, "other")} left out.]`] : [];
  return [`## ${heading}`, ...shown, ...omitted].join("\n\n");
}

/** Divides room so that small items stay whole and large ones split what is left evenly. */
function share(sizes: number[], room: number): number[] {
  const shares = [...sizes];
  const smallestFirst = [...sizes.entries()].sort(([, a], [, b]) => a - b);
  let left = room;
  for (const [rank, [index, size]] of smallestFirst.entries()) {
    const granted = Math.min(size, Math.floor(left / (sizes.length - rank)));
    shares[index] = granted;
    left -= granted;
  }
  return shares;
}

/** Others' words are quoted, so that they cannot pass for a heading of Muster's own. */
function quote(text: string): string {
  return text.trimEnd().replace(/^/gm, "> ");
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

function lines(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join("\n");
}
