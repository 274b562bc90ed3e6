// Who may call what, written from docs/operate/access.md and never derived from the code.
// Every operation is in one rule.
// A caller that a rule leaves out must be refused. `callers.ts` says who each one is, and `samples.ts` what is sent.

const INSTALLERS = "admin cookie owner";
const ADMINS = `${INSTALLERS} bound`;
const HUMAN_ROUTERS = `${ADMINS} orchestrator`;
const ROUTERS = `${HUMAN_ROUTERS} lead job chat`;
const CREATORS = `${ROUTERS} member run fenced critic`;
const COMMENTERS = `${CREATORS} reviewer`;
const READERS = `${COMMENTERS} viewer`;
const APPROVERS = "admin cookie bound reviewer";
const REVIEWERS = `${APPROVERS} owner`;
const ACCOUNTS = "admin cookie viewer member orchestrator reviewer";

export const ANYONE = "anyone";

const words = (text: string): string[] => text.match(/\S+/g) ?? [];
const without = (who: string, some: string): string =>
  words(who)
    .filter((caller) => !words(some).includes(caller))
    .join(" ");

/** What the rule is, who may, and the operations. Unless it says otherwise, someone else made the card or job. */
const RULES: [rule: string, who: string, operations: string][] = [
  ["Signing in takes no credential", ANYONE, "sessions.signIn sessions.redeemLink"],
  [
    "Whoever is on a board reads its cards",
    `${READERS} tenant`,
    `cards.list cards.stream cards.show cards.why cards.context cards.runs cards.usage cards.search asks.list intents.list
    attachments.text
    attachments.list attachments.download runs.log events.list inbound.list requests.similar
    patches.list memory.list manifest.show me.show lanes.list gates.list repos.list repos.show
    fleet.status forms.list
    forms.show skills.load cards.landings`,
  ],
  [
    "What spans a board's tenants is read by all but a tenant's token",
    READERS,
    `boards.list boards.show boards.stats boards.assignees boards.snapshot boards.column boards.graph boards.matches
    boards.moves
    review.queue attention.list runs.list runs.steps runs.activity runs.asks runs.skills events.changes fleet.preview
    fleet.running
    fleet.boards fleet.diagnostics fleet.insights hosts.list blueprints.list blueprints.find reports.standup
    reports.probe reports.flow conversations.list conversations.show conversations.messages docs.progress docs.sites
    docs.held docs.diff jobs.list jobs.show jobs.firings jobs.output jobs.defaults manifest.list targets.list
    subscriptions.list subscriptions.add deliveries.list deliveries.test proposals.list skills.list vault.snapshot
    vault.download`,
  ],
  [
    "A tenant's patch is hidden from runs that work for no tenant",
    without(`${READERS} tenant`, "job chat"),
    "patches.show",
  ],
  ["So is its memory", without(`${COMMENTERS} tenant`, "job chat"), "patches.readTarget"],
  ["A reviewing run proposes nothing", without(`${COMMENTERS} tenant`, "critic"), "patches.propose"],
  ["Metrics take a credential of all boards", `${ACCOUNTS} owner`, "fleet.metrics"],
  ["Any reader follows a task that was sent over A2A", `${READERS} tenant`, "inbound.show"],
  ["A person watches a card, and has requests", `${ACCOUNTS} bound tenant`, "cards.watch requests.list"],
  ["Only its addressee clears a notice", "member", "attention.dismiss attention.clear"],
  [
    "All but viewers comment, attach and propose",
    `${COMMENTERS} tenant`,
    "cards.comment attachments.add attachments.addUrl patches.targets",
  ],
  ["Only its author changes a comment", "member", "cards.editComment cards.deleteComment"],
  ["They also nudge stale cards", COMMENTERS, "reports.stale"],
  [
    "Members, routers and workers create cards",
    `${CREATORS} tenant`,
    `cards.create cards.createWithFiles cards.createGraph cards.swarm requests.create forms.submit uploads.add
    inbound.send`,
  ],
  ["Routers and workers link cards", `${ROUTERS} run fenced critic tenant`, "cards.link"],
  [
    "Routers move and change others' cards",
    `${ROUTERS} tenant`,
    `cards.edit cards.setModel cards.assign cards.reassign cards.route cards.place cards.unlink cards.claim
    cards.reclaim cards.complete cards.requestReview cards.block cards.unblock cards.schedule cards.promote
    cards.shelve cards.move cards.archive cards.hide cards.setChecks
    cards.specify cards.decompose attachments.remove inbound.cancel intents.finish`,
  ],
  ["Copying to another board takes a router of both", `${INSTALLERS} orchestrator tenant`, "cards.port"],
  ["No agent grants more, or parks a goal", `${HUMAN_ROUTERS} tenant`, "cards.grant cards.pauseGoal"],
  ["A person takes a card over", "admin cookie bound tenant orchestrator", "cards.takeOver"],
  ["Only a run's own worker keeps it alive", "run", "cards.heartbeat"],
  ["Its shell may begin an intent too", "run fenced", "intents.begin"],
  [
    "Routers steer the board",
    ROUTERS,
    `fleet.pause fleet.resume proposals.accept proposals.decline reports.jobs docs.forget subscriptions.remove
    deliveries.retry`,
  ],
  [
    "A job's run steers no job",
    `${HUMAN_ROUTERS} lead chat`,
    "jobs.pause jobs.run jobs.stop jobs.update jobs.remove jobs.resume",
  ],
  ["No agent steers a conversation", HUMAN_ROUTERS, "conversations.update conversations.stop"],
  ["Only whoever started a conversation speaks in it", "", "conversations.send"],
  ["Only people confirm a job, or open it to a webhook", HUMAN_ROUTERS, "jobs.confirm jobs.setWebhook"],
  ["Whoever creates cards drafts a job", CREATORS, "jobs.preview blueprints.preview docs.work"],
  ["But a job's run makes none", without(CREATORS, "job"), "jobs.create blueprints.use"],
  ["People start conversations", `${HUMAN_ROUTERS} member`, "conversations.create"],
  ["No card's worker scans a site", `${HUMAN_ROUTERS} member job chat`, "docs.scan"],
  ["Routers and reviewers stop a scan", `${ROUTERS} reviewer critic`, "docs.stop"],
  ["Routers and reviewers reopen a card", `${ROUTERS} reviewer tenant`, "cards.reopen cards.reopenReview"],
  ["They also land approved work, and ask for a revert", `${ROUTERS} reviewer tenant`, "cards.land cards.revert"],
  ["Only a person allows what an agent asks", `${APPROVERS} orchestrator tenant`, "asks.answer"],
  ["The same holds for a job's agent", `${APPROVERS} orchestrator`, "runs.answer"],
  ["Approval takes a reviewer's own credential", `${APPROVERS} tenant`, "cards.approve patches.approve patches.revert"],
  ["So does approving in bulk", APPROVERS, "review.decide"],
  ["Keeping a skill takes a reviewer of all boards", without(APPROVERS, "bound"), "skills.keep"],
  ["The owner may also send back", `${REVIEWERS} tenant`, "cards.requestChanges cards.reject patches.decline"],
  ["Reviewers decide on changed pages", REVIEWERS, "docs.decide"],
  ["An admin of all boards who is a person erases", "admin cookie", "erase.preview erase.run"],
  ["An admin who is a person overrides a check", "admin cookie bound tenant", "cards.override"],
  [
    "A board's admins set it up",
    ADMINS,
    "boards.update boards.archive boards.restore boards.export forms.add forms.update forms.remove",
  ],
  [
    "What all boards share takes an admin of all boards",
    INSTALLERS,
    `boards.create boards.import import.hermes lanes.add lanes.update lanes.remove lanes.discover lanes.test
    lanes.followTest fleet.update fleet.gc sample.add sample.remove users.list users.add users.update users.link
    users.setupLink tokens.create tokens.revoke plugins.list plugins.update gates.add gates.update gates.remove
    repos.add repos.update repos.remove repos.removePlace
    hosts.invite hosts.update hosts.revoke hosts.remove jobs.setDefaults targets.add targets.update targets.remove
    models.list models.add models.update models.remove models.test patchFolders.list patchFolders.add
    patchFolders.remove dependents.list network.show network.update telegram.unpair backups.show
    backups.request backups.update`,
  ],
  [
    "A person tends their account, but not with a bound token",
    ACCOUNTS,
    "me.update sessions.signOut telegram.pair views.list views.save views.remove",
  ],
  ["The owner may also see what people have", `${ACCOUNTS} owner`, "tokens.list telegram.list"],
  ["A run that can report is given its notices", "run lead critic", "me.notices"],
  ["A join code only joins", "join", "hosts.join"],
  [
    "A runner's token only claims and reports",
    "runner",
    `runner.register runner.announce runner.reportConfinement
    runner.renew runner.stop runner.poll runner.wait runner.claim runner.adopt
    runner.resume runner.beginTurn runner.spawned runner.appendLog runner.usage runner.ask runner.peerTask
    runner.savePeerTask runner.hold runner.beginChecks runner.storeArtifact runner.settle runner.fail runner.release
    runner.spentWorkspaces runner.forgetWorkspace runner.deliver runner.storeLateFile runner.keepLate
    runner.abandonedTasks runner.dropPeerTask runner.notePeers runner.standing runner.findRepository
    runner.storeParcel runner.parcel runner.askCommits runner.followChore runner.sendParcel runner.takeParcel
    runner.answerChore runner.forgetChore runner.advanceLanding runner.endLanding runner.findUnused`,
  ],
];

export const WHO_MAY: { name: string; rule: string; who: string[] }[] = RULES.flatMap(([rule, who, operations]) =>
  words(operations).map((name) => ({ name, rule, who: words(who) })),
);
