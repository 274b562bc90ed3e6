export { addAttachment, attachmentFields, attachmentName, NAME_BYTES, receiveUpload, storeAttachment } from "./add";
export { attachUrl, fetchAttachment, type StagedFile } from "./add-url";
export { blobPath, discardBlob, keepBlob, type StagedBlob, stageBlob } from "./blobs";
export { downloadAttachment, listAttachments, loadAttachments, toAttachmentView } from "./list";
export { removableAttachments, removeAttachment } from "./remove";
