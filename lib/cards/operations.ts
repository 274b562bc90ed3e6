import { archiveCard, hideCard } from "./archive";
import { assignCard, reassignCard } from "./assign";
import { addAttachment } from "./attachments/add";
import { attachUrl } from "./attachments/add-url";
import { downloadAttachment, listAttachments } from "./attachments/list";
import { removeAttachment } from "./attachments/remove";
import { readAttachmentText } from "./attachments/text";
import { clearAttention } from "./attention/clear";
import { listAttention } from "./attention/list";
import { dismissAttention } from "./attention/mentions";
import { archiveBoard, restoreBoard } from "./boards/archive";
import { createBoard } from "./boards/create";
import { listBoards, showBoard } from "./boards/list";
import { boardStats } from "./boards/stats";
import { updateBoard } from "./boards/update";
import { deleteComment, editComment } from "./change-comment";
import { commentOnCard } from "./comment";
import { createCard } from "./create";
import { setCardModel } from "./edit";
import { listSimilar } from "./forms/hints";
import { addForm, listForms, removeForm, showForm, updateForm } from "./forms/manage";
import { listRequests } from "./forms/requests";
import { routeCard } from "./forms/route";
import { createRequest, createWithFiles, submitForm } from "./forms/submit";
import { addUpload } from "./forms/uploads";
import { receiveMessage } from "./from-a2a/receive";
import { cancelInbound, listInbound, showInbound } from "./from-a2a/track";
import { listIntents } from "./intents/list";
import { beginIntent, finishIntent } from "./intents/record";
import { linkCards, unlinkCards } from "./link";
import { listCards, streamCards } from "./list";
import { reclaimCard } from "./reclaim";
import { promoteCard, unblockCard } from "./release";
import { reopenDoneCard } from "./reopen";
import { addRepository } from "./repositories/add";
import { listRepositories, showRepository } from "./repositories/list";
import { removePlace, removeRepository } from "./repositories/remove";
import { updateRepository } from "./repositories/update";
import { scheduleCard } from "./schedule";
import { searchCards } from "./search/search";
import { shelveCard } from "./shelve";
import { watchCard } from "./watchers";

export const OPERATIONS = {
  "cards.create": createCard,
  "cards.list": listCards,
  "cards.stream": streamCards,
  "cards.setModel": setCardModel,
  "cards.assign": assignCard,
  "cards.reassign": reassignCard,
  "cards.link": linkCards,
  "cards.unlink": unlinkCards,
  "cards.comment": commentOnCard,
  "cards.editComment": editComment,
  "cards.deleteComment": deleteComment,
  "cards.reclaim": reclaimCard,
  "cards.unblock": unblockCard,
  "cards.schedule": scheduleCard,
  "cards.promote": promoteCard,
  "cards.reopen": reopenDoneCard,
  "cards.shelve": shelveCard,
  "cards.archive": archiveCard,
  "cards.hide": hideCard,
  "cards.watch": watchCard,

  "attachments.add": addAttachment,
  "attachments.list": listAttachments,
  "attachments.download": downloadAttachment,
  "attachments.text": readAttachmentText,
  "attachments.remove": removeAttachment,
  "attachments.addUrl": attachUrl,

  "attention.list": listAttention,
  "attention.dismiss": dismissAttention,
  "attention.clear": clearAttention,

  "boards.list": listBoards,
  "boards.show": showBoard,
  "boards.create": createBoard,
  "boards.update": updateBoard,
  "boards.archive": archiveBoard,
  "boards.restore": restoreBoard,
  "boards.stats": boardStats,

  "repos.list": listRepositories,
  "repos.show": showRepository,
  "repos.add": addRepository,
  "repos.update": updateRepository,
  "repos.remove": removeRepository,
  "repos.removePlace": removePlace,

  "cards.createWithFiles": createWithFiles,
  "cards.route": routeCard,
  "forms.list": listForms,
  "forms.show": showForm,
  "forms.add": addForm,
  "forms.update": updateForm,
  "forms.remove": removeForm,
  "forms.submit": submitForm,
  "requests.create": createRequest,
  "requests.list": listRequests,
  "requests.similar": listSimilar,
  "uploads.add": addUpload,

  "inbound.send": receiveMessage,
  "inbound.show": showInbound,
  "inbound.list": listInbound,
  "inbound.cancel": cancelInbound,

  "intents.begin": beginIntent,
  "intents.finish": finishIntent,
  "intents.list": listIntents,

  "cards.search": searchCards,
} as const;
