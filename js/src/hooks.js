/** @import { Answer, Connection } from "./connection.js" */
/** @import { Message, Sections } from "./protocol" */
import { createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";

/** `root` is the box that holds both this view and bqplot's figures. */
export const Host = createContext(/** @type {{ kernel: Connection, root: () => HTMLElement | null }} */ ({}));

export const useKernel = () => useContext(Host).kernel;

/**
 * One section of what the kernel shows. Only the parts that use it are drawn again when it changes.
 * @template {keyof Sections} Name
 * @param {Name} name
 * @returns {Sections[Name]}
 */
export function useSection(name) {
  const { model } = useKernel();
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const onChange = () => redraw({});
    model.on(`change:${name}`, onChange);
    return () => model.off(`change:${name}`, onChange);
  }, [model, name]);
  return model.get(name);
}

/**
 * @param {(answer: Answer, isMine: boolean) => void} listener
 */
export function useReplies(listener) {
  const kernel = useKernel();
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => kernel.listen((answer, isMine) => latest.current(answer, isMine)), [kernel]);
}

/**
 * The answer to a question, which is asked again whenever a message has changed the settings.
 * @param {Message} question
 */
export function useAnswer(question) {
  const kernel = useKernel();
  const [answer, setAnswer] = useState(/** @type {Answer | null} */ (null));
  const ask = () => void kernel.ask(question).then(setAnswer);
  useLayoutEffect(ask, [JSON.stringify(question)]);
  useReplies((reply) => reply.settings && ask());
  return answer;
}

/**
 * What the user chose stays on show until the kernel has answered, so that no older state overwrites it.
 * @template Value
 * @param {Value} value The kernel's.
 * @param {(value: Value) => unknown} onChange
 * @returns {[Value, (value: Value) => Promise<void>]}
 */
export function useOptimistic(value, onChange) {
  const kernel = useKernel();
  const [chosen, setChosen] = useState(/** @type {{ value: Value } | null} */ (null));
  const choose = async (/** @type {Value} */ next) => {
    const mine = { value: next };
    setChosen(mine);
    await onChange(next);
    // An open menu asks for its values again after each change, and is out of date until they come.
    await kernel.allAnswered();
    setChosen((now) => (now === mine ? null : now));
  };
  return [chosen ? chosen.value : value, choose];
}
