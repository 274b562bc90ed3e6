/** The writes that need no guard, by reason. Every other write must describe one. */
export const UNGUARDED: Record<string, string> = {
  "makes something new, and changes nothing that was there": `
    cards.create cards.createWithFiles cards.createGraph cards.swarm cards.port requests.create forms.submit
    uploads.add attachments.add attachments.addUrl inbound.send patches.propose docs.scan conversations.create jobs.create
    boards.create boards.import repos.add forms.add lanes.add gates.add models.add targets.add patchFolders.add users.add
    tokens.create hosts.invite subscriptions.add telegram.pair sample.add backups.request
    import.hermes`,
  "replaces a sign-in link, which nobody can read again": `
    users.link users.setupLink`,
  "names by its id one thing that never changes": `
    attachments.remove tokens.revoke deliveries.retry subscriptions.remove telegram.unpair erase.run`,
  "adds or removes the one entry that it names, and leaves the rest": `
    cards.link cards.unlink network.update`,
  "is the sender's own affair": `
    me.update me.notices cards.watch views.save views.remove sessions.signIn sessions.redeemLink sessions.signOut`,
  "reads, tests or tidies, and decides nothing": `
    cards.search fleet.metrics fleet.gc reports.stale reports.probe reports.jobs erase.preview lanes.discover lanes.test
    lanes.followTest models.test deliveries.test docs.work skills.load`,
  "is sent by a program that holds no page": `
    hosts.join inbound.cancel`,
};
