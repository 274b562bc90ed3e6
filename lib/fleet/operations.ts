import { listAssignees } from "./assignees";
import { dropPeerTask, listAbandonedTasks } from "./dispatch/abandoned-tasks";
import { adoptRun, resumeRun } from "./dispatch/adopt";
import { answerChore, askCommits, followChore, forgetChore, sendParcel, takeParcel } from "./dispatch/chores";
import { claimForRunner, previewDispatch } from "./dispatch/claim";
import { deliverReport } from "./dispatch/deliver";
import { failRunnerRun, releaseRun } from "./dispatch/endings";
import { advanceLanding, endLanding } from "./dispatch/landings";
import { keepLateResult, storeLateFile } from "./dispatch/late-results";
import { findUnused } from "./dispatch/leftovers";
import { savePeerTask, showPeerTask } from "./dispatch/peer-tasks";
import { pollRunner, registerRunner, renewRunner, stopRunner } from "./dispatch/presence";
import { appendRunLog, askForRun, holdForRun, reportSpawn, reportUsage } from "./dispatch/reports";
import { downloadParcel, findRepository, storeParcel } from "./dispatch/repositories";
import { beginChecks, settleHandoff, storeArtifact } from "./dispatch/settle";
import { beginTurn } from "./dispatch/turns";
import { waitForChange } from "./dispatch/wait";
import { forgetWorkspace, spentWorkspaces } from "./dispatch/workspaces";
import { announceHost, reportConfinement } from "./hosts/announce";
import { showStanding } from "./hosts/host-report";
import { inviteHost, joinHost } from "./hosts/join";
import { listHosts, removeHost, revokeHost, updateHost } from "./hosts/manage";
import { notePeers } from "./hosts/peers";
import { placeCard } from "./hosts/place";
import { discoverAgents } from "./lane-setup/discover";
import { followLaneTest, startLaneTest } from "./lane-setup/probe";
import { fleetBoards } from "./overview";
import { pauseWork, resumeWork, setHostSlots } from "./pause";
import { listRunning } from "./running";
import { fleetStatus, listLanes } from "./status";

export const OPERATIONS = {
  "boards.assignees": listAssignees,
  "fleet.status": fleetStatus,
  "fleet.pause": pauseWork,
  "fleet.resume": resumeWork,
  "fleet.update": setHostSlots,
  "fleet.boards": fleetBoards,
  "fleet.running": listRunning,
  "lanes.list": listLanes,

  "fleet.preview": previewDispatch,
  "runner.register": registerRunner,
  "runner.renew": renewRunner,
  "runner.stop": stopRunner,
  "runner.poll": pollRunner,
  "runner.claim": claimForRunner,
  "runner.adopt": adoptRun,
  "runner.resume": resumeRun,
  "runner.beginTurn": beginTurn,
  "runner.spawned": reportSpawn,
  "runner.appendLog": appendRunLog,
  "runner.usage": reportUsage,
  "runner.ask": askForRun,
  "runner.peerTask": showPeerTask,
  "runner.savePeerTask": savePeerTask,
  "runner.abandonedTasks": listAbandonedTasks,
  "runner.dropPeerTask": dropPeerTask,
  "runner.hold": holdForRun,
  "runner.beginChecks": beginChecks,
  "runner.storeArtifact": storeArtifact,
  "runner.settle": settleHandoff,
  "runner.fail": failRunnerRun,
  "runner.release": releaseRun,
  "runner.spentWorkspaces": spentWorkspaces,
  "runner.forgetWorkspace": forgetWorkspace,
  "runner.findUnused": findUnused,
  "runner.findRepository": findRepository,
  "runner.storeParcel": storeParcel,
  "runner.parcel": downloadParcel,
  "runner.askCommits": askCommits,
  "runner.followChore": followChore,
  "runner.sendParcel": sendParcel,
  "runner.takeParcel": takeParcel,
  "runner.answerChore": answerChore,
  "runner.forgetChore": forgetChore,
  "runner.advanceLanding": advanceLanding,
  "runner.endLanding": endLanding,
  "runner.wait": waitForChange,
  "runner.deliver": deliverReport,
  "runner.storeLateFile": storeLateFile,
  "runner.keepLate": keepLateResult,

  "cards.place": placeCard,
  "hosts.list": listHosts,
  "hosts.invite": inviteHost,
  "hosts.join": joinHost,
  "hosts.update": updateHost,
  "hosts.revoke": revokeHost,
  "hosts.remove": removeHost,
  "runner.announce": announceHost,
  "runner.reportConfinement": reportConfinement,
  "runner.standing": showStanding,
  "runner.notePeers": notePeers,

  "lanes.discover": discoverAgents,
  "lanes.test": startLaneTest,
  "lanes.followTest": followLaneTest,
} as const;
