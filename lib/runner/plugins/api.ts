// biome-ignore lint/style/noRestrictedImports: the file that plugin authors copy is the one definition of the interface
export type * from "@/examples/plugins/muster-plugin";
