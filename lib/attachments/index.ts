export { addAttachment, attachmentName, receiveUpload, storeAttachment } from "./add";
export { attachUrl } from "./add-url";
export { blobPath, discardBlob, type StagedBlob } from "./blobs";
export { downloadAttachment, listAttachments, loadAttachments, toAttachmentView } from "./list";
export { removeAttachment } from "./remove";
