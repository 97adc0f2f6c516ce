/**
 * A number with its interval. Where room is short, the line breaks between the two, and never inside either.
 * @param {{ text: string }} props
 */
export function Figure({ text }) {
  const at = text.indexOf(" (");
  if (at < 0) return text;
  return (
    <>
      {text.slice(0, at)} <span class="rw-unbroken">{text.slice(at + 1)}</span>
    </>
  );
}
