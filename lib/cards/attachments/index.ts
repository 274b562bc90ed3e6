export { addAttachment, attachmentFields, attachmentName, NAME_BYTES, receiveUpload, storeAttachment } from "./add";
export { fetchAttachment, type StagedFile } from "./add-url";
export { blobPath, discardBlob, keepBlob, openBlob, type StagedBlob, stageBlob } from "./blobs";
export { loadAttachments, withoutRemoved } from "./list";
export { removableAttachments } from "./remove";
