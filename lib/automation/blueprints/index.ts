export { findBlueprints, listBlueprints } from "./list";
export { listPlugins, updatePlugin } from "./plugins";
export { previewBlueprint, useBlueprint } from "./use";
