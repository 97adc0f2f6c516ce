/** What the widget asks of the page around it. */

/**
 * @param {string} filename
 * @param {DataView} content
 */
export function download(filename, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (content)]));
  link.download = filename;
  // VS Code saves a file only when the click reaches its handler on the page.
  document.body.append(link);
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} False where the page has no clipboard, or may not use it.
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Puts code in a new cell below, through the links to commands that JupyterLab and Notebook follow.
 * @param {HTMLElement} inside An element of the widget.
 * @param {string} code
 * @returns {boolean} Whether the host followed the link.
 */
export function insertCell(inside, code) {
  // Voilà swallows such a link too, though it has no cells to add to.
  if (!inside.closest(".jp-NotebookPanel")) return false;
  const link = document.createElement("button");
  link.dataset.commandlinkerCommand = "apputils:run-all-enabled";
  link.dataset.commandlinkerArgs = JSON.stringify({
    commands: ["notebook:insert-cell-below", "notebook:replace-selection"],
    args: { text: code.trimEnd() },
  });
  inside.append(link);
  const wasFollowed = !link.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  link.remove();
  return wasFollowed;
}
