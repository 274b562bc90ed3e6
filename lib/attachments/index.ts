export { addAttachment, attachmentName, receiveUpload, storeAttachment } from "./add";
export { blobPath, discardBlob, type StagedBlob } from "./blobs";
export { downloadAttachment, listAttachments, loadAttachments, toAttachmentView } from "./list";
export { removeAttachment } from "./remove";
