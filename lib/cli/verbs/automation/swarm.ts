import { type Command, InvalidArgumentError } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { integer, list } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";
import { formatGraph, warnOfGraph } from "./graph";

type Workers = Input<"cards.swarm">["workers"];

export function swarmVerb(program: Command, session: Session): void {
  verb(program, "swarm", "Create parallel workers, then a verifier, then a synthesizer")
    .argument("<goal>")
    .requiredOption("--worker <lane:title[:skills]>", "a worker's card; repeatable", worker)
    .requiredOption("--verifier <lane>", "checks the workers' results; a failure holds the synthesizer")
    .requiredOption("--synthesizer <lane>", "combines them")
    .option("--repo <name>", "the repository that its cards work in; the board's own unless given")
    .option("--tenant <name>", "whom the work is for")
    .option("--priority <number>", "a larger one goes first", integer)
    .option("--created-by <label>", "a label kept beside the real author")
    .option("--idempotency-key <key>", "if an unarchived swarm on the board has this key, return that swarm")
    .option("--dry-run", "create nothing, and say what would start")
    .action(async (goal, options) => {
      const swarm = await session.call("cards.swarm", {
        board: session.board,
        goal,
        workers: options.worker,
        verifier: options.verifier,
        synthesizer: options.synthesizer,
        repo: options.repo,
        tenant: options.tenant || undefined,
        priority: options.priority,
        created_by: options.createdBy,
        idempotency_key: options.idempotencyKey || undefined,
        dry_run: options.dryRun,
      });
      const ids = [
        `Swarm root: ${swarm.root_id}`,
        `Workers: ${swarm.worker_ids.join(", ")}`,
        `Verifier: ${swarm.verifier_id}`,
        `Synthesizer: ${swarm.synthesizer_id}`,
      ];
      await session.report(swarm, () => (swarm.dry_run ? formatGraph(swarm) : ids));
      warnOfGraph(session, swarm);
    });
}

function worker(text: string, earlier: Workers = []): Workers {
  const [assignee = "", title = "", ...skills] = text.split(":");
  if (!assignee.trim() || !title.trim()) {
    throw new InvalidArgumentError("Write it as LANE:TITLE, or LANE:TITLE:SKILL,SKILL.");
  }
  if (list(skills.join(":")).some((skill) => /\s/.test(skill))) {
    throw new InvalidArgumentError("What follows the second colon names skills, so a title cannot hold one.");
  }
  return [...earlier, { assignee, title, skills: list(skills.join(":")) }];
}
