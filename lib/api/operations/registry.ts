import * as cards from "@/lib/cards";
import * as attachments from "@/lib/cards/attachments";
import * as attention from "@/lib/cards/attention";
import * as boards from "@/lib/cards/boards";
import * as fleet from "@/lib/fleet";
import * as dispatch from "@/lib/fleet/dispatch";
import * as people from "@/lib/people/accounts";
import type { Operation } from "@/lib/platform/context";
import * as events from "@/lib/platform/events";
import * as review from "@/lib/review";
import * as bulk from "@/lib/review/bulk";
import * as runs from "@/lib/runs";
import * as lanes from "@/lib/runs/lanes";
import * as asks from "@/lib/runs/permissions";
import * as housekeeping from "@/lib/upkeep/gc";
import * as sample from "@/lib/upkeep/sample";
import * as dashboard from "@/lib/views/board";
import { BACKUP_OPERATIONS } from "./areas/backups";
import { BLUEPRINT_OPERATIONS } from "./areas/blueprints";
import { BREAKER_OPERATIONS } from "./areas/breakers";
import { CHECK_OPERATIONS } from "./areas/checks";
import { CONVERSATION_OPERATIONS } from "./areas/conversations";
import { DOC_WATCH_OPERATIONS } from "./areas/doc-watch";
import { FIND_OPERATIONS } from "./areas/find";
import { FLEET_OPERATIONS } from "./areas/fleet";
import { FORM_OPERATIONS } from "./areas/forms";
import { HOST_OPERATIONS } from "./areas/hosts";
import { IMPORT_OPERATIONS } from "./areas/import";
import { INBOUND_OPERATIONS } from "./areas/inbound";
import { JOB_OPERATIONS } from "./areas/jobs";
import { LANE_SETUP_OPERATIONS } from "./areas/lane-setup";
import { MANIFEST_OPERATIONS } from "./areas/manifest";
import { NOTIFICATION_OPERATIONS } from "./areas/notifications";
import { ORCHESTRATION_OPERATIONS } from "./areas/orchestration";
import { PATCH_OPERATIONS } from "./areas/patches";
import { REVIEW_OPERATIONS } from "./areas/review";
import { TELEGRAM_OPERATIONS } from "./areas/telegram";
import { TOOL_OPERATIONS } from "./areas/tools";
import { TRANSFER_OPERATIONS } from "./areas/transfer";
import { VAULT_OPERATIONS } from "./areas/vault";
import { VIEW_OPERATIONS } from "./areas/views";

/** Everything that a surface may call. The names are public: they are the OpenAPI operation ids. */
export const OPERATIONS = {
  "boards.list": boards.listBoards,
  "boards.show": boards.showBoard,
  "boards.create": boards.createBoard,
  "boards.update": boards.updateBoard,
  "boards.archive": boards.archiveBoard,
  "boards.restore": boards.restoreBoard,
  "boards.stats": boards.boardStats,
  "boards.assignees": fleet.listAssignees,
  "boards.snapshot": dashboard.boardSnapshot,
  "boards.column": dashboard.boardColumn,

  "cards.create": cards.createCard,
  "cards.list": cards.listCards,
  "cards.stream": cards.streamCards,
  "cards.show": dashboard.showCard,
  "cards.why": dashboard.whyCard,
  "cards.context": runs.cardContext,
  "cards.runs": runs.listCardRuns,
  "cards.edit": runs.editCard,
  "cards.setModel": cards.setCardModel,
  "cards.assign": cards.assignCard,
  "cards.reassign": cards.reassignCard,
  "cards.link": cards.linkCards,
  "cards.unlink": cards.unlinkCards,
  "cards.comment": cards.commentOnCard,
  "cards.claim": runs.claimCard,
  "cards.heartbeat": runs.heartbeatCard,
  "cards.reclaim": cards.reclaimCard,
  "cards.complete": review.completeCard,
  "cards.requestReview": review.requestReview,
  "cards.block": runs.blockCard,
  "cards.unblock": cards.unblockCard,
  "cards.schedule": cards.scheduleCard,
  "cards.promote": cards.promoteCard,
  "cards.approve": review.approveCard,
  "cards.requestChanges": review.requestChanges,
  "cards.reopenReview": review.reopenReview,
  "cards.reopen": cards.reopenDoneCard,
  "cards.shelve": cards.shelveCard,
  "cards.move": bulk.moveCards,
  "cards.reject": review.rejectCard,
  "cards.archive": cards.archiveCard,
  "cards.hide": cards.hideCard,
  "cards.watch": cards.watchCard,
  "asks.list": asks.listAsks,
  "asks.answer": asks.answerAsk,

  "attachments.add": attachments.addAttachment,
  "attachments.list": attachments.listAttachments,
  "attachments.download": attachments.downloadAttachment,
  "attachments.remove": attachments.removeAttachment,

  "review.queue": review.reviewQueue,
  "attention.list": attention.listAttention,
  "runs.list": runs.listRuns,
  "runs.log": runs.readRunLog,
  "runs.steps": dashboard.showRunSteps,
  "runs.activity": dashboard.liveActivity,
  "events.list": events.listEvents,
  "events.changes": dashboard.liveChanges,

  "lanes.list": fleet.listLanes,
  "lanes.add": lanes.addLane,
  "lanes.update": lanes.updateLane,
  "lanes.remove": lanes.removeLane,
  "fleet.status": fleet.fleetStatus,
  "fleet.pause": fleet.pauseWork,
  "fleet.resume": fleet.resumeWork,
  "fleet.update": fleet.setHostSlots,
  "fleet.preview": dispatch.previewDispatch,
  "fleet.gc": housekeeping.collectGarbage,
  "sample.add": sample.addSample,
  "sample.remove": sample.removeSample,

  "users.list": people.listPeople,
  "users.add": people.addPerson,
  "users.update": people.updatePerson,
  "users.link": people.linkPerson,
  "users.setupLink": people.issueSetupLink,
  "me.show": people.showSelf,
  "me.update": people.updateSelf,
  "tokens.list": people.listTokens,
  "tokens.create": people.createToken,
  "tokens.revoke": people.revokeToken,
  "sessions.signIn": people.signIn,
  "sessions.redeemLink": people.redeemLink,
  "sessions.signOut": people.signOut,

  "runner.register": dispatch.registerRunner,
  "runner.renew": dispatch.renewRunner,
  "runner.stop": dispatch.stopRunner,
  "runner.poll": dispatch.pollRunner,
  "runner.claim": dispatch.claimForRunner,
  "runner.adopt": dispatch.adoptRun,
  "runner.resume": dispatch.resumeRun,
  "runner.beginTurn": dispatch.beginTurn,
  "runner.spawned": dispatch.reportSpawn,
  "runner.appendLog": dispatch.appendRunLog,
  "runner.usage": dispatch.reportUsage,
  "runner.ask": dispatch.askForRun,
  "runner.peerTask": dispatch.showPeerTask,
  "runner.savePeerTask": dispatch.savePeerTask,
  "runner.abandonedTasks": dispatch.listAbandonedTasks,
  "runner.dropPeerTask": dispatch.dropPeerTask,
  "runner.hold": dispatch.holdForRun,
  "runner.beginChecks": dispatch.beginChecks,
  "runner.storeArtifact": dispatch.storeArtifact,
  "runner.settle": dispatch.settleHandoff,
  "runner.fail": dispatch.failRunnerRun,
  "runner.release": dispatch.releaseRun,
  "runner.spentWorkspaces": dispatch.spentWorkspaces,
  "runner.forgetWorkspace": dispatch.forgetWorkspace,

  ...BACKUP_OPERATIONS,
  ...BLUEPRINT_OPERATIONS,
  ...BREAKER_OPERATIONS,
  ...CHECK_OPERATIONS,
  ...CONVERSATION_OPERATIONS,
  ...HOST_OPERATIONS,
  ...IMPORT_OPERATIONS,
  ...INBOUND_OPERATIONS,
  ...DOC_WATCH_OPERATIONS,
  ...JOB_OPERATIONS,
  ...FLEET_OPERATIONS,
  ...FORM_OPERATIONS,
  ...REVIEW_OPERATIONS,
  ...FIND_OPERATIONS,
  ...LANE_SETUP_OPERATIONS,
  ...MANIFEST_OPERATIONS,
  ...NOTIFICATION_OPERATIONS,
  ...ORCHESTRATION_OPERATIONS,
  ...PATCH_OPERATIONS,
  ...TELEGRAM_OPERATIONS,
  ...TOOL_OPERATIONS,
  ...TRANSFER_OPERATIONS,
  ...VAULT_OPERATIONS,
  ...VIEW_OPERATIONS,
} as const satisfies Record<string, Operation>;

export function isOperationName(name: unknown): name is keyof typeof OPERATIONS {
  return typeof name === "string" && Object.hasOwn(OPERATIONS, name);
}
