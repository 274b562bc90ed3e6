export { prepareWorkspace, removeScratch, scratchPath, type WorkspaceRequest } from "./folders";
