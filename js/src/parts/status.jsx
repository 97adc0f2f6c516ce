/** @import { Place } from "../protocol" */
/** @import { Work } from "../saved-work.js" */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../controls/inputs.jsx";
import { useKernel, useReplies, useSection } from "../hooks.js";
import { dismiss, earlierWork, forget, remember } from "../saved-work.js";

/** One line that never changes its height: the sample on the left, and at most one question on the right. */
export function Status() {
  const kernel = useKernel();
  const header = useSection("header");
  const [work, setWork] = useEarlierWork();
  return (
    <div class="rw-status">
      <output class="rw-name" title={header.status}>
        {header.status}
      </output>
      {header.can_impute && (
        <Button
          class="rw-link"
          title="Keep the incomplete rows, by multiple imputation"
          onClick={() => kernel.send({ type: "SetImpute", is_on: true })}
        >
          Impute
        </Button>
      )}
      <Progress />
      {work ? <Offer work={work} onAnswer={() => setWork(null)} /> : header.question && <Question />}
      <Problem />
    </div>
  );
}

/**
 * Stores the settings after each thing that the user does, and finds what an earlier widget stored.
 * @returns {[Work | null, (work: null) => void]}
 */
function useEarlierWork() {
  const kernel = useKernel();
  const [work, setWork] = useState(/** @type {Work | null} */ (null));
  const opening = useRef(/** @type {string | null} */ (null));
  useReplies(({ settings }, isMine) => {
    if (!settings || !isMine) return;
    const place = /** @type {Place} */ (kernel.model.get("place"));
    const { view: _, ...choices } = settings;
    if (opening.current === null) {
      opening.current = JSON.stringify(choices);
      setWork(earlierWork(place, settings));
    } else if (opening.current !== JSON.stringify(choices)) {
      // Merely opening a tab is no work, and must not hide the work that is on offer from the next widget.
      opening.current = "";
      remember(place, settings);
    }
  });
  return [work, setWork];
}

/** @param {{ work: Work, onAnswer: () => void }} props */
function Offer({ work, onAnswer }) {
  const kernel = useKernel();
  const when = new Date(work.time).toLocaleString([], {
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });
  const restore = async () => {
    const { error } = await kernel.send({ type: "Restore", json: JSON.stringify(work.settings) });
    if (error) return;
    forget(work);
    onAnswer();
  };
  const decline = () => {
    dismiss(work);
    onAnswer();
  };
  return (
    <span class="rw-prompt">
      <span class="rw-name">Your work from {when}</span>
      <Button onClick={restore}>Restore</Button>
      <Button class="rw-icon" aria-label="Do not restore" onClick={decline}>
        ×
      </Button>
    </span>
  );
}

function Question() {
  const kernel = useKernel();
  const { question, values, positive, is_cut } = useSection("header");
  const choose = (/** @type {string} */ value) => kernel.send({ type: "SetPositive", value });
  const other = values[1 - positive];
  return (
    <span class="rw-prompt">
      <span class="rw-name" title={question}>
        {question}
      </span>
      <Button onClick={() => choose(values[positive])}>Yes</Button>
      {!is_cut && values.length === 2 && (
        <Button onClick={() => choose(other)}>
          <span class="rw-name">No, “{other}” is</span>
        </Button>
      )}
    </span>
  );
}

/** The bar and its button show only once work has taken a while. */
function Progress() {
  const kernel = useKernel();
  const isWorking = useSection("is_working");
  const [share, setShare] = useState(/** @type {number | null} */ (null));
  useReplies(({ progress, ticket, hovered }) => {
    if (progress !== undefined) setShare(progress);
    else if (ticket && hovered === undefined) setShare(null);
  });
  return (
    <span class={isWorking ? "rw-progress rw-is-working" : "rw-progress"}>
      <progress aria-label="Working" value={share ?? undefined} />
      <Button class="rw-link" onClick={() => kernel.ask({ type: "Cancel" })}>
        Cancel
      </Button>
    </span>
  );
}

/** A refusal appears under the status line or, if that is out of sight, beside the control that was used. */
function Problem() {
  const [text, setText] = useState({ error: "", notice: "" });
  const [top, setTop] = useState(0);
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  useReplies(({ error, notice }) =>
    setText((now) => ({ error: error ?? now.error, notice: notice ?? now.notice })),
  );
  useLayoutEffect(() => {
    const [line, used] = [box.current?.parentElement, document.activeElement];
    if (!text.error || !line || !used || !line.parentElement?.contains(used)) return setTop(0);
    const { left, top, bottom } = line.getBoundingClientRect();
    const isInSight = line.contains(document.elementFromPoint(left + 4, top + 4));
    const { top: above, bottom: below } = used.getBoundingClientRect();
    const height = box.current?.offsetHeight ?? 0;
    const hasRoomAbove = line
      .closest(".rw")
      ?.contains(document.elementFromPoint(left + 4, above - height - 8));
    setTop(isInSight ? 0 : Math.max((hasRoomAbove ? above - height - 8 : below + 4) - bottom, 0));
  }, [text.error]);
  const words = text.error || text.notice;
  return (
    <div
      ref={box}
      class={text.error ? "rw-problem rw-error" : "rw-problem"}
      style={{ translate: `0 ${top}px` }}
      hidden={!words}
    >
      <span role="alert">{words}</span>
      <Button
        class="rw-icon"
        aria-label="Close the message"
        onClick={() => setText({ error: "", notice: "" })}
      >
        ×
      </Button>
    </div>
  );
}
