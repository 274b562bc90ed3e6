import * as dispatch from "@/lib/fleet/dispatch";
import * as hosts from "@/lib/fleet/hosts";

export const HOST_OPERATIONS = {
  "hosts.list": hosts.listHosts,
  "hosts.invite": hosts.inviteHost,
  "hosts.join": hosts.joinHost,
  "hosts.update": hosts.updateHost,
  "hosts.revoke": hosts.revokeHost,
  "hosts.remove": hosts.removeHost,
  "cards.place": hosts.placeCard,

  "runner.announce": hosts.announceHost,
  "runner.standing": hosts.showStanding,
  "runner.notePeers": hosts.notePeers,
  "runner.wait": dispatch.waitForChange,
  "runner.deliver": dispatch.deliverReport,
  "runner.storeLateFile": dispatch.storeLateFile,
  "runner.keepLate": dispatch.keepLateResult,
} as const;
