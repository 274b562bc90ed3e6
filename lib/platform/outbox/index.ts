export { describeAddress } from "@/lib/model/addresses";
export { mayUseTarget, requireAddress, targetOf, whyUnreachable } from "./addresses";
export { whyClosed, whyNotFrom } from "./conversations";
export { enqueue, RETRY_SECONDS } from "./enqueue";
export { retitleNotices, rewordNotices, underPresentTitles } from "./outdated";
export { recipientOn } from "./recipients";
export { type Receipt, type Sender, SendFailure, type Sending } from "./sender";
export {
  alertKey,
  boardSubject,
  cardSubject,
  forwardAttention,
  INBOX_SUBJECT,
  inheritSubscriptions,
  tellSubscribers,
} from "./subscribers";
