const LOOKS = {
  primary: "border border-transparent bg-action px-3 text-white hover:brightness-110",
  plain: "border border-edge bg-surface px-3 hover:bg-hover",
  danger: "border border-edge bg-surface px-3 text-danger hover:bg-hover",
  quiet: "px-2 text-muted hover:bg-hover hover:text-ink",
};

export type Look = keyof typeof LOOKS;

/** For links that look like buttons, too. */
export function buttonClass(look: Look = "plain"): string {
  return `inline-flex h-9 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium md:h-7 [&>svg]:size-3.5 [&>svg]:shrink-0 ${LOOKS[look]}`;
}
