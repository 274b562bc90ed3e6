/** A file's text, for code that another program runs. Vitest and the bundler both know the suffix. */
declare module "*?raw" {
  const text: string;
  export default text;
}
