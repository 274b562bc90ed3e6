// Command lines that are run in turn against the install that has one of everything, for the keys of their JSON.
import { join } from "node:path";
import { split } from "shlex";
import { expect } from "vitest";
import { createCli } from "../cli";

/** `$name` is one of the recorded things, and `$last.key` comes from the line before. */
const COMMANDS = `
whoami | status | inbox --all | stats | assignees | fleet | diagnostics | insights | manifest | manifest $running
list | search Words | show $review | show $done | runs $done | runs --all | why $blocked | context $ready
attachments $ready | checks $review | goal show $running | usage | usage $running | reviews | asks $asking
intent list $running | log $asking | log $asking --steps | dispatch --dry-run | slots | slots 40
create Fresh --assignee desk | edit $last.id --title Fresher | set-model $last.id small | comment $spare Hello
assign $spare desk | reassign $spare idle | link $ready $spare | unlink $ready $spare | place $spare --host-label none
block $spare Wait | unblock $spare | schedule $spare --in 2h | unblock $spare | shelve $spare | promote $spare
move $spare --priority 3 | follow $spare | grant $running --turns 2 | goal add $running Tidy | goal remove $running 1
assign $spare desk | claim $spare | heartbeat $spare | intent begin sent --card $spare | intent done sent ok --card $spare
reclaim $spare | complete $spare --summary Done | reopen $spare Again | request-review $spare --summary Look
reopen-review $spare | archive $spare | port $ready --to default | attach-rm $attachment | allow $asking $ask
swarm Choose --worker desk:One --verifier desk --synthesizer desk --dry-run | route $triage desk
network list | network allow example.com | network remove example.com
requests list | requests add Chart | forms list | forms show $form | forms add bug --title Bug | forms set bug --title Bugs
forms submit bug Broken | forms remove bug | proposals list | proposals decline $proposal --reason No
gates list | gates add lint --command true --file src | gates set lint --timeout 1m | gates remove lint
blueprint | blueprint standup --show | plugins list | report standup | report stale | report flow | report jobs
patches list | patches show $patch | patches folders list | patches folders add etc $root/shop | patches folders remove etc
skills list | skills show deploy | skills load deploy | memory list --tenant acme | propose --targets
cron list | cron show $job | cron runs $job | cron status | cron preview 2h | cron defaults | cron defaults --model small
cron create 3h Report --name third --lane agent --yes | cron edit third --prompt Other --yes | cron pause third
cron resume third | cron webhook third | cron run third | cron remove third | learn sites | learn held | learn stop $site
learn dismiss --all | chat list | chat show $conversation | chat rename $conversation Talk | chat stop $conversation
views list | views save Stuck --problems | views remove Stuck | notify-list | notify-subscribe $ready --to inbox
notify-unsubscribe $ready --to inbox | deliveries list | deliveries retry $delivery | targets list
targets add file:more --path $root/more.log | targets update file:more --shared | targets remove file:more | telegram list
telegram unpair 7 | boards list | boards create side | boards show side | boards set side --daily-runs 9
boards rename side Aside | boards set-default-workdir side $root | boards rm side | boards restore side
lanes list | lanes add echo --command true | lanes show echo | lanes set echo --slots 2 | lanes rm echo
hosts list | hosts add near | hosts set far --any-lane | hosts drain far | hosts resume far | hosts revoke far
models list | models add small --model m --base-url http://127.0.0.1:9 | models update small --model n | models remove small
pause --lane idle | resume --lane idle | users list | users add kim --role member | users link kim | users set kim --role viewer
tokens list | tokens create kim | tokens revoke $last.id | users disable kim | users enable kim
request-changes $review Redo | approve $lowRisk | reject $second No | patches decline $patch --reason No
attach $ready $root/facts.json | goal pause $running | goal resume $running | take-over $running
cron stop $job | cron confirm $draftJob --yes | chat new agent | chat archive $last.id | chat restore $last.id
patches revert $applied | telegram pair | learn forget $site | gc
`;

/** These work on the data folder itself, so they are run with no token. */
const OWNERS_COMMANDS = "backup list | backup set --hour 4 | backup now | backup verify | repair";

/** One line for each key that a command printed, such as `json gates list [] .name`. */
export async function keysPrinted({ root, facts }) {
  const cli = await createCli({ server: false, env: { MUSTER_HOME: join(root, "everything") } });
  const keys = new Set<string>();
  let last = null;
  for (const [lines, token] of [[COMMANDS, facts.adminToken], [OWNERS_COMMANDS]]) {
    for (const line of lines.trim().split(/ \| |\n/)) {
      const fill = (_, name, key) => String(key ? last[key] : { ...facts.things, root }[name]);
      const argv = split(line).map((word) => word.replace(/\$(\w+)(?:\.(\w+))?/, fill));
      const env = { MUSTER_TOKEN: token, MUSTER_BOARD: facts.things.board };
      const { code, stdout, stderr } = await cli.muster([...argv, "--json"], { env });
      expect.soft(code, `${line}: ${stderr}`).toBe(0);
      last = JSON.parse(stdout || "null");
      for (const key of keysOf(last, `json ${line}:`)) keys.add(key);
    }
  }
  return [...keys].sort();
}

/** Keys that are data, such as a card's id or a date, are left out. */
function keysOf(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, `${path} []`));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value)
    .filter(([key]) => /^(?!t_)[a-z]\w*$/i.test(key))
    .flatMap(([key, inner]) => [`${path} .${key}`, ...keysOf(inner, `${path} .${key}`)]);
}
