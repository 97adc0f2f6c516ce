/**
 * Builds an element. Children that are strings become text, so users' names are never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} onClick
 * @param {Record<string, string>} [attributes]
 */
export function button(label, onClick, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", () => element.ariaDisabled !== "true" && onClick());
  return element;
}

/**
 * @param {string} name The accessible name.
 * @param {(value: string) => void} onChange
 */
export function picker(name, onChange) {
  const element = h("select", { "aria-label": name });
  element.addEventListener("change", () => onChange(element.value));
  return element;
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[] | Record<string, string>} labels By value; a list's values are its positions.
 * @param {string | number} value
 */
export function setOptions(select, labels, value) {
  // Replacing the options would close a list that the user has open.
  const signature = JSON.stringify(labels);
  if (select.dataset.options !== signature) {
    select.dataset.options = signature;
    select.replaceChildren(...Object.entries(labels).map(([key, label]) => new Option(label, key)));
  }
  select.value = String(value);
}

/**
 * A box for a typed number. The kernel reads it, and its updates never overwrite typing.
 * @param {string} name The accessible name.
 * @param {(typed: string) => void} onCommit
 */
export function numberBox(name, onCommit) {
  const input = h("input", { type: "text", inputmode: "decimal", autocomplete: "off", "aria-label": name });
  let isTyping = false;
  const commit = () => {
    if (isTyping) onCommit(input.value);
    isTyping = false;
  };
  input.addEventListener("input", () => {
    isTyping = true;
  });
  input.addEventListener("blur", commit);
  input.addEventListener("keydown", (event) => event.key === "Enter" && commit());
  /** @param {string} text */
  const show = (text) => {
    if (!isTyping) input.value = text;
  };
  return { input, show };
}
