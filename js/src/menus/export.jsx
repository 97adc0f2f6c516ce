/** @import { Export } from "../protocol" */
import { useRef, useState } from "preact/hooks";
import { Button, optionsOf, Picker, TextBox, Toggle } from "../controls/inputs.jsx";
import { Action, Field, Menu } from "../controls/menu.jsx";
import { useKernel, useSection } from "../hooks.js";
import { copy, download } from "../host-actions.js";

/** @type {Record<string, string>} */
const FORMATS = { docx: "Word", pptx: "PowerPoint", xlsx: "Excel", json: "Save" };
const VALIDATIONS = optionsOf({ cv: "Cross-validation", bootstrap: "Bootstrap" });

export function ExportMenu() {
  const kernel = useKernel();
  const { exports, sections } = useSection("header");
  const [options, setOptions] = useState({
    greyscale: false,
    title: "",
    internal: "cv",
    leftOut: /** @type {string[]} */ ([]),
  });
  const change = (/** @type {Partial<typeof options>} */ some) => setOptions((now) => ({ ...now, ...some }));
  const files = useRef(/** @type {HTMLInputElement | null} */ (null));

  const save = async (/** @type {string} */ what, /** @type {string} */ ending) => {
    const { leftOut, ...rest } = options;
    const kept = sections.map(({ value }) => String(value)).filter((name) => !leftOut.includes(name));
    const { filename, file } = await kernel.send({
      type: "Download",
      what,
      ending,
      sections: leftOut.length ? kept : null,
      ...rest,
    });
    if (filename && file) download(filename, file);
  };
  const open = async (/** @type {HTMLInputElement} */ input) => {
    const json = await input.files?.[0]?.text();
    input.value = "";
    if (json !== undefined) kernel.send({ type: "Restore", json });
  };
  /** @type {(offer: Export, more?: preact.JSX.Element) => preact.JSX.Element} */
  const row = ({ what, label, formats }, more) => (
    <Field key={what} label={label}>
      {formats.map((ending) => {
        const format = FORMATS[ending] ?? ending.toUpperCase();
        return (
          <Action
            key={ending}
            class=""
            aria-label={`${label} as ${ending === "json" ? "JSON" : format}`}
            onClick={() => save(what, ending)}
          >
            {format}
          </Action>
        );
      })}
      {more}
    </Field>
  );
  const isOneTable = (/** @type {Export} */ offer) => offer.formats.includes("csv");

  return (
    <>
      <Menu label="Export" name="Export">
        {exports.filter((offer) => !isOneTable(offer)).map((offer) => row(offer))}
        {row(
          { what: "settings", label: "Settings", formats: ["json"] },
          <Action class="" aria-label="Open settings" onClick={() => files.current?.click()}>
            Open…
          </Action>,
        )}
        <Code />
        <details>
          <summary>One table</summary>
          {exports.filter(isOneTable).map((offer) => row(offer))}
        </details>
        <details>
          <summary>Options</summary>
          <Field label="Figures">
            <Toggle
              label="Greyscale"
              checked={options.greyscale}
              onChange={(greyscale) => change({ greyscale })}
            />
          </Field>
          <Field label="Report's title">
            <TextBox
              name="Report's title"
              value={options.title}
              isNumber={false}
              onCommit={(title) => change({ title })}
            />
          </Field>
          <Field label="Validation">
            <Picker
              name="Kind of validation"
              options={VALIDATIONS}
              value={options.internal}
              onChange={(internal) => change({ internal })}
            />
          </Field>
          <Field label="Sections">
            <div class="rw-choices">
              {sections.map(({ value, label }) => (
                <Toggle
                  key={value}
                  label={label}
                  checked={!options.leftOut.includes(String(value))}
                  onChange={(isOn) =>
                    change({
                      leftOut: [
                        ...options.leftOut.filter((name) => name !== value),
                        ...(isOn ? [] : [String(value)]),
                      ],
                    })
                  }
                />
              ))}
            </div>
          </Field>
        </details>
      </Menu>
      <input
        ref={files}
        type="file"
        accept=".json,application/json"
        hidden
        onChange={(event) => open(event.currentTarget)}
      />
    </>
  );
}

function Code() {
  const kernel = useKernel();
  const [shown, setShown] = useState(/** @type {{ code: string, isCopied: boolean } | null} */ (null));
  const fetchCode = async () => {
    const { code } = await kernel.send({ type: "AskCode", kind: "library" });
    if (code) setShown({ code, isCopied: await copy(code) });
  };
  return (
    <>
      <Field label="Python">
        <Button onClick={fetchCode}>Copy code</Button>
        <output class="rw-quiet">{shown && (shown.isCopied ? "Copied" : "Copy it from here")}</output>
      </Field>
      {shown && <CodeBox code={shown.code} />}
    </>
  );
}

/**
 * Code that is selected and ready to copy, for a page that may not use the clipboard.
 * @param {{ code: string }} props
 */
export function CodeBox({ code }) {
  const select = (/** @type {HTMLTextAreaElement | null} */ box) => box?.select();
  return <textarea ref={select} readonly rows={7} wrap="off" aria-label="Code" value={code} />;
}
