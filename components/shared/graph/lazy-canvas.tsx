import dynamic from "next/dynamic";

/** The drawing libraries are large, so they are fetched only when a graph is shown. */
export const LazyCanvas = dynamic(() => import("./canvas").then(({ Canvas }) => Canvas), {
  ssr: false,
  loading: () => (
    <p role="status" className="grid h-full place-items-center text-muted">
      Drawing the graph…
    </p>
  ),
});
