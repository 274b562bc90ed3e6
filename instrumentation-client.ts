export { noteNavigation as onRouterTransitionStart } from "@/components/data/writes";
