/** A lane's command. It asks for a colour until it is told "Green", then hands back the text file that it was given. */
export const PAINTER = `if grep -q Green; then
  find "$MUSTER_INPUTS" -name '*.txt' -exec cat {} + > shed.txt
  muster complete --summary Painted --artifact shed.txt
else
  muster block "$MUSTER_CARD" "Which colour?" --kind needs_input
fi`;
