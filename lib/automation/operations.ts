import { findBlueprints, listBlueprints } from "./blueprints/list";
import { listPlugins, updatePlugin } from "./blueprints/plugins";
import { previewBlueprint, useBlueprint } from "./blueprints/use";
import { createConversation, stopConversation, updateConversation } from "./conversations/manage";
import { listConversations, listMessages, showConversation } from "./conversations/read";
import { sendMessage } from "./conversations/send";
import { listChats, unpairChat } from "./conversations/telegram/chats";
import { issueCode } from "./conversations/telegram/pairing";
import { confirmJob, createJob, previewNewJob, updateJob } from "./jobs/author";
import { pauseJob, removeJob, resumeJob, runJobNow, stopJob } from "./jobs/control";
import { setJobDefaults, showJobDefaults } from "./jobs/defaults";
import { listFirings, listJobs, showFiring, showJob } from "./jobs/read";
import { setJobWebhook } from "./jobs/webhooks/secret";
import { acceptProposal, declineProposal } from "./planning/decide";
import { createGraph } from "./planning/graph";
import { listProposals } from "./planning/proposals";
import { decomposeCard, specifyCard } from "./planning/propose";
import { createSwarm } from "./planning/swarm";

export const OPERATIONS = {
  "blueprints.list": listBlueprints,
  "blueprints.find": findBlueprints,
  "blueprints.preview": previewBlueprint,
  "blueprints.use": useBlueprint,
  "plugins.list": listPlugins,
  "plugins.update": updatePlugin,

  "conversations.list": listConversations,
  "conversations.create": createConversation,
  "conversations.show": showConversation,
  "conversations.update": updateConversation,
  "conversations.messages": listMessages,
  "conversations.send": sendMessage,
  "conversations.stop": stopConversation,

  "telegram.pair": issueCode,
  "telegram.list": listChats,
  "telegram.unpair": unpairChat,

  "jobs.list": listJobs,
  "jobs.show": showJob,
  "jobs.preview": previewNewJob,
  "jobs.create": createJob,
  "jobs.update": updateJob,
  "jobs.confirm": confirmJob,
  "jobs.pause": pauseJob,
  "jobs.resume": resumeJob,
  "jobs.run": runJobNow,
  "jobs.stop": stopJob,
  "jobs.remove": removeJob,
  "jobs.firings": listFirings,
  "jobs.output": showFiring,
  "jobs.defaults": showJobDefaults,
  "jobs.setDefaults": setJobDefaults,

  "jobs.setWebhook": setJobWebhook,

  "cards.createGraph": createGraph,
  "cards.swarm": createSwarm,
  "cards.specify": specifyCard,
  "cards.decompose": decomposeCard,
  "proposals.list": listProposals,
  "proposals.accept": acceptProposal,
  "proposals.decline": declineProposal,
} as const;
