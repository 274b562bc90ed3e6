export { listSimilar } from "./hints";
export { addForm, listForms, removeForm, showForm, updateForm } from "./manage";
export { standingOf } from "./plain-words";
export { listRequests } from "./requests";
export { requireAssignee, requireMayRoute, routeCard } from "./route";
export { createRequest, createWithFiles, submitForm } from "./submit";
export { addUpload } from "./uploads";
